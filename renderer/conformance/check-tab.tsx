import { Download, Play, RotateCw, Settings2, Square } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeTally, headline, isRunning, type CheckReport } from '../../shared/conformance/check-report';
import { REPORT_FILES } from '../../shared/conformance/report-files';
import { formatCount, formatDuration } from '../../shared/format';
import { useAgent } from '../app/agent-store';
import { updateTab, type Tab } from '../app/tab-store';
import { host } from '../host/host';
import { attempt, Button, Loading, Menu, Notice, Pending, Progress, UntrustedText, usePull } from '../ui';
import { CheckSetup } from './check-setup';
import styles from './conformance.module.css';
import type { CheckTabData } from './open-check';
import { ReportView } from './report-view';
import { startCheck, useAttempts } from './start-check';

export default function CheckTab({ tab }: { tab: Tab<CheckTabData> }): ReactNode {
  const { address, scope, editing } = tab.data;
  const agent = useAgent(address);
  const { since, error } = useAttempts((all) => all[address]) ?? {};
  const which = { agent: address, scope };
  const pulled = usePull(which, () => host.engine.conformance.report(which), {
    on: { checkChanged: (change) => change.agent === address },
    every: 120,
  });
  // Until the new check has read the card, the engine still gives the one before.
  const isOutdated = since !== undefined && pulled.data && !isRunning(pulled.data) && pulled.data.startedAt < since;
  const report = isOutdated || error ? undefined : pulled.data;
  const busy = report ? isRunning(report) : since !== undefined;
  const shown = busy || !editing ? report : undefined;
  const edit = (on: boolean): void => updateTab<CheckTabData>(tab.id, { editing: on });

  return (
    <div className="fill">
      <header className={styles.header}>
        <div className="grow">
          <h1 className="truncate">
            {shown?.scope === 'grid' ? 'Interfaces of ' : 'Conformance of '}
            <UntrustedText text={agent?.name ?? address} />
          </h1>
          <p role="status" aria-label="Check status" className="muted truncate">
            {shown ? statusOf(shown) : busy ? 'Reading the card…' : address}
          </p>
        </div>
        {busy && (
          <Button
            size="small"
            icon={Square}
            disabled={shown?.status === 'stopping'}
            onClick={() => attempt(() => host.engine.conformance.stop(which))}
          >
            Stop
          </Button>
        )}
        {!busy && report && !shown && (
          <Button size="small" onClick={() => edit(false)}>
            Last report
          </Button>
        )}
        {!busy && shown && (
          <>
            <SaveMenu report={shown} />
            <Button size="small" icon={scope === 'grid' ? Play : Settings2} onClick={() => edit(true)}>
              {scope === 'grid' ? 'Full check…' : 'Settings'}
            </Button>
            <Button
              size="small"
              variant="primary"
              icon={RotateCw}
              // A report may be the command line's, so a full check says what it does before its first run here.
              onClick={() => (scope === 'all' && !tab.data.prompts ? edit(true) : startCheck(tab.id, tab.data))}
            >
              Check again
            </Button>
          </>
        )}
      </header>
      {busy && (
        <Progress
          label="Probes done"
          value={shown?.probes.filter(({ verdict }) => verdict).length}
          max={shown?.probes.length}
        />
      )}
      {shown ? (
        <ReportView tab={tab} report={shown} />
      ) : busy ? (
        <Loading label="Reading the card" />
      ) : pulled.loading || pulled.error ? (
        <Pending error={pulled.error} />
      ) : (
        <CheckSetup tab={tab} agent={agent}>
          {error && (
            <Notice tone="danger" title="The check could not run">
              <UntrustedText text={error} />
            </Notice>
          )}
        </CheckSetup>
      )}
    </div>
  );
}

function statusOf(report: CheckReport): string {
  const { status, probes, tasksCreated, milliseconds, startedAt } = report;
  if (status === 'stopping') return 'Stopping, and cleaning up…';
  if (status === 'running') return `Running ${probes.length} probes: ${describeTally(probes)}`;
  const when = new Date(startedAt).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  return [headline(report), `${formatCount(tasksCreated, 'task')} in ${formatDuration(milliseconds)}`, when].join(
    ' · ',
  );
}

function SaveMenu({ report }: { report: CheckReport }): ReactNode {
  const items = Object.values(REPORT_FILES).map(({ label, extension, write }) => ({
    label,
    run: () => host.saveFile({ name: `${report.agentName} conformance.${extension}`, content: write(report) }),
  }));
  return (
    <Menu items={items}>
      <Button size="small" icon={Download}>
        Save report
      </Button>
    </Menu>
  );
}
