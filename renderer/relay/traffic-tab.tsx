import { Cable, Eraser, Share, Workflow, X } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import { formatCount } from '../../shared/format';
import { relatedTo } from '../../shared/relay/sequence';
import { currentAgent } from '../app/agent-store';
import { updateTab, type Tab } from '../app/tab-store';
import { host } from '../host/host';
import { attempt, Button, EmptyState, Pending, revealInvisible, usePull } from '../ui';
import { CallDetails } from './call-details';
import styles from './relay.module.css';
import { useRelays, type TrafficData } from './relays';
import { keyOf, SequenceDiagram } from './sequence-diagram';
import { ServerRow } from './server-row';
import { showTapDialog } from './tap-dialog';

/** Every running tap, and one diagram of the calls that passed through any. */
export default function TrafficTab({ tab }: { tab: Tab<TrafficData> }): ReactNode {
  const { since = 0, followed, selected } = tab.data;
  const update = (change: TrafficData): void => updateTab<TrafficData>(tab.id, change);
  const taps = useRelays().data?.taps ?? [];
  const { data: whole, error } = usePull(since, () => host.engine.relay.sequence({ since }), {
    on: { recordingChanged: ({ summary }) => summary.kind === 'tap', historyChanged: true },
    every: 200,
    keep: true,
  });
  const sequence = useMemo(() => {
    if (!whole || followed === undefined) return whole;
    const related = relatedTo(followed, whole.calls);
    return { ...whole, arrows: whole.arrows.filter(({ call }) => related.has(whole.calls[call]!)) };
  }, [whole, followed]);
  const chosen = sequence?.calls.find((call) => keyOf(call) === selected);
  const shown = sequence?.arrows.filter(({ reply }) => !reply).length ?? 0;
  const exportShown = async (): Promise<void> => {
    const recordingIds = [...new Set(sequence!.arrows.map(({ call }) => sequence!.calls[call]!.recordingId))];
    await (await import('../traces/export-dialog')).showExportDialog({ recordingIds });
  };
  const addTap = (): Promise<void> => showTapDialog(taps.length > 0 ? '' : currentAgent()?.address);

  return (
    <section aria-label="Taps" className="fill">
      <div className={styles.servers}>
        {taps.map((tap) => (
          <ServerRow key={tap.id} server={tap} verb="forwards to" onChangePort={() => showTapDialog(tap.agent)} />
        ))}
      </div>
      <div className={styles.bar}>
        <span className="muted">
          {sequence?.truncated && 'The latest '}
          {formatCount(shown, 'call')}
        </span>
        {followed !== undefined && (
          <Button size="small" icon={X} title="Show all calls" onClick={() => update({ followed: undefined })}>
            Following <code>{revealInvisible(followed.slice(0, 12))}</code>
          </Button>
        )}
        <span className="grow" />
        {shown > 0 && (
          <Button variant="ghost" size="small" icon={Share} onClick={() => attempt(exportShown)}>
            Export…
          </Button>
        )}
        {shown > 0 && (
          <Button
            variant="ghost"
            size="small"
            icon={Eraser}
            title="The calls stay in history"
            onClick={() => update({ since: Date.now(), followed: undefined })}
          >
            Clear
          </Button>
        )}
        <Button size="small" icon={Cable} onClick={addTap}>
          {taps.length > 0 ? 'Tap another agent…' : 'Tap an agent…'}
        </Button>
      </div>
      {!sequence ? (
        <Pending error={error} />
      ) : shown > 0 ? (
        <SequenceDiagram sequence={sequence} selected={selected} onSelect={(key) => update({ selected: key })} />
      ) : taps.length > 0 ? (
        <EmptyState icon={Workflow} title="Waiting for calls">
          Give your client <code>{taps[0]!.url}</code> in place of the agent’s address.
        </EmptyState>
      ) : (
        <EmptyState icon={Workflow} title="No tap is running">
          A tap stands between your own client and an agent, and records what they say. Tap several agents to follow a
          task from one to the next.
        </EmptyState>
      )}
      {chosen && (
        <CallDetails
          call={chosen}
          lanes={sequence!.lanes}
          followed={followed}
          onFollow={(id) => update({ followed: id })}
        />
      )}
    </section>
  );
}
