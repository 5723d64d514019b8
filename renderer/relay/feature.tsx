import { Cable, Play, Workflow } from 'lucide-react';
import { lazy, type ReactNode } from 'react';
import { formatCount } from '../../shared/format';
import type { RecordingSummary } from '../../shared/recording/views';
import { currentAgent } from '../app/agent-store';
import { delegated, useCommand } from '../app/commands';
import { tabKind, type Feature, type RecordingSlotProps } from '../app/feature';
import { StatusButton } from '../app/status-bar';
import { extendCardPage, type CardSlotProps } from '../card/card-extensions';
import { host } from '../host/host';
import { attempt, Button, Dot } from '../ui';
import { openReplay, openTraffic, startReplay, startTap, useRelays, type ReplayData } from './relays';
import type { TrafficData } from './relays';

const replay = ({ id, title }: RecordingSummary): Promise<void> => startReplay({ recordingId: id, title });

/** Starts at once, unless the user has to decide about a client certificate. */
async function tapAgent(address: string): Promise<void> {
  if (!(await host.engine.relay.hasCertificate({ agent: address }))) return startTap(address);
  return (await import('./tap-dialog')).showTapDialog(address);
}

function TapButton({ agent }: CardSlotProps): ReactNode {
  const title = 'Record what your own client and this agent say to each other';
  return (
    <Button size="small" icon={Cable} title={title} onClick={() => attempt(() => tapAgent(agent.address))}>
      Tap
    </Button>
  );
}

function ReplayButton({ overview: { summary } }: RecordingSlotProps): ReactNode {
  const ready = summary.operation !== undefined && summary.status !== 'live';
  useCommand('relay.replay', () => replay(summary), ready);
  if (!ready) return null;
  return (
    <Button
      size="small"
      icon={Play}
      title="Serve this recording as an agent"
      onClick={() => attempt(() => replay(summary))}
    >
      Replay
    </Button>
  );
}

/** A server must not run unseen after its tab has closed. */
function RunningRelays(): ReactNode {
  const { taps = [], replays = [] } = useRelays().data ?? {};
  return (
    <>
      {taps.length > 0 && (
        <StatusButton onClick={openTraffic}>
          <Dot tone="success" /> {formatCount(taps.length, 'tap')} running
        </StatusButton>
      )}
      {replays.map((running) => (
        <StatusButton key={running.id} onClick={() => openReplay(running)}>
          <Dot tone={running.unmatched > 0 ? 'warning' : 'success'} /> Replay on :{new URL(running.url).port}
          {running.unmatched > 0 && `, ${formatCount(running.unmatched)} unmatched`}
        </StatusButton>
      ))}
    </>
  );
}

extendCardPage({ actions: [{ id: 'tap', component: TapButton }] });

export const feature: Feature = {
  tabKinds: [
    tabKind<TrafficData>({
      kind: 'traffic',
      icon: Workflow,
      component: lazy(() => import('./traffic-tab')),
      title: () => 'Taps',
    }),
    tabKind<ReplayData>({
      kind: 'replay',
      icon: Play,
      component: lazy(() => import('./replay-tab')),
      title: ({ data }) => `${data.title} · Replay`,
    }),
  ],
  commands: [
    {
      id: 'relay.tap',
      title: 'Tap an agent…',
      icon: Cable,
      menu: 'Request',
      run: async () => (await import('./tap-dialog')).showTapDialog(currentAgent()?.address),
    },
    { id: 'relay.traffic', title: 'Show tapped calls', icon: Workflow, menu: 'View', run: openTraffic },
    delegated({ id: 'relay.replay', title: 'Replay this recording', icon: Play, menu: 'Request' }),
  ],
  recordingActions: [{ id: 'replay', order: 40, component: ReplayButton }],
  statusBarItems: [{ id: 'relays', order: 20, component: RunningRelays }],
  agentMenu: ({ address }) => [{ label: 'Tap', icon: Cable, run: () => tapAgent(address) }],
  historyMenu: (summary) => (summary.operation ? [{ label: 'Replay', icon: Play, run: () => replay(summary) }] : []),
};
