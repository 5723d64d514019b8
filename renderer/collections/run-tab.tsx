import { ChevronDown, CircleAlert, Play, Square } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { describeTally, differencesIn, isFailure, tally, wasStopped } from '../../shared/collections/run-results';
import { formatCount } from '../../shared/format';
import { shellCommand } from '../../shared/snippets/template';
import { useCommand } from '../app/commands';
import { updateTab, type Tab } from '../app/tab-store';
import { host } from '../host/host';
import { Badge, Button, EmptyState, Loading, Menu, Progress, Split, Switch, toast, UntrustedText } from '../ui';
import { engine } from './collection-store';
import styles from './collections.module.css';
import { openRequestFile } from './item-actions';
import type { RunData } from './open-tabs';
import { RunDetail } from './run-detail';
import { startRun, stopRun, useRuns, type RunState } from './run-store';
import { RunTable } from './run-table';

export function RunTab({ tab: { id, data } }: { tab: Tab<RunData> }): ReactNode {
  const run = useRuns((runs) => runs[id]);
  const toggle = (): unknown => (run?.running ? stopRun(id) : startRun(id, data));
  useCommand('request.send', toggle);
  const report = (format: 'junit' | 'json', extension: string) => async (): Promise<unknown> =>
    host.saveFile({ name: `${data.name}.${extension}`, content: await engine.report({ runId: run!.runId, format }) });
  const failed = run?.results.filter(isFailure).flatMap(({ recordingId }) => recordingId ?? []) ?? [];
  const exports = [
    { label: 'JUnit report…', run: report('junit', 'xml') },
    { label: 'JSON report…', run: report('json', 'json') },
    {
      label: 'Trace of the failures…',
      disabled: failed.length === 0,
      run: async () => (await import('../traces/export-dialog')).showExportDialog({ recordingIds: failed }),
    },
    { label: 'Copy the command for CI', run: () => copyCommand(data, run?.environment) },
  ];
  return (
    <section aria-label="Run" className="fill">
      <div className={styles.bar}>
        <strong className="truncate">
          <UntrustedText text={data.name} />
        </strong>
        {run?.environment && <Badge tone="violet">{run.environment}</Badge>}
        <span role="status" aria-label="Run result" className="grow truncate">
          {run && !run.problem && <Summary run={run} />}
        </span>
        <Switch
          label="Every interface"
          checked={data.matrix ?? false}
          disabled={run?.running}
          onChange={(matrix) => updateTab<RunData>(id, { matrix })}
        />
        <Menu items={exports}>
          <Button disabled={!run?.results.length || run.running}>
            Export <ChevronDown aria-hidden />
          </Button>
        </Menu>
        <Button variant="primary" icon={run?.running ? Square : Play} onClick={toggle}>
          {run?.running ? 'Stop' : 'Run'}
        </Button>
      </div>
      {run?.running && (
        <Progress label="Requests run" value={run.total ? run.results.length : undefined} max={run.total} />
      )}
      {!run ? (
        <EarlierRun last={data.last} />
      ) : run.problem ? (
        <EmptyState icon={CircleAlert} tone="danger" title="The run could not start">
          {run.problem}
        </EmptyState>
      ) : run.results.length > 0 ? (
        <Results key={run.runId} root={data.root} run={run} runAgain={() => startRun(id, data)} />
      ) : (
        <Loading label="Running" />
      )}
    </section>
  );
}

function EarlierRun({ last }: Pick<RunData, 'last'>): ReactNode {
  return (
    <EmptyState icon={Play} title={last ? `Last run: ${last.tally}` : 'Not run yet'}>
      {last
        ? `It ended on ${new Date(last.endedAt).toLocaleString()}, and its calls are in History. Run it again to see each check.`
        : 'Run sends each request in order and makes its checks.'}
    </EmptyState>
  );
}

async function copyCommand({ root, path, matrix }: RunData, environment: string | undefined): Promise<void> {
  const secrets = (await engine.variables({ root, path: '', environment })).filter(({ secret }) => secret);
  const options = [
    ...(environment ? ['--env', environment] : []),
    ...(matrix ? ['--matrix'] : []),
    ...secrets.flatMap(({ name, variable = suggestedVariable(name) }) => ['--secret-env', `${name}=${variable}`]),
  ];
  const words = ['a2a-lens', 'run', path ? `${root}/${path}` : root, ...options, '--junit', 'report.xml'];
  await host.copyText(shellCommand([words]));
  const andSecrets = secrets.length > 0 ? ', and set the variables that it names' : '';
  toast(`Copied the command. In CI, give the folder’s path in your repository${andSecrets}.`);
}

/** The prefix keeps a stranger's choice of name from meeting a variable such as GITHUB_TOKEN. */
function suggestedVariable(name: string): string {
  const words = name.replace(/([a-z\d])([A-Z])/g, '$1_$2').replace(/\W/g, '_');
  return `A2A_LENS_SECRET_${words.toUpperCase()}`;
}

function Summary({ run: { results, running, current, total } }: { run: RunState }): ReactNode {
  const { failed } = tally(results);
  return (
    <>
      <Badge tone={failed > 0 ? 'danger' : running ? 'neutral' : 'success'}>{describeTally(results)}</Badge>{' '}
      <span className="muted">
        {results.some(wasStopped) ? 'stopped' : results.length < total && `of ${formatCount(total)}`}
        {running && current && <UntrustedText text={` · ${current}`} />}
      </span>
    </>
  );
}

function Results({ root, run, runAgain }: { root: string; run: RunState; runAgain(): unknown }): ReactNode {
  const { results, running } = run;
  const rows = useMemo(() => [...Map.groupBy(results, ({ path }) => path).values()], [results]);
  const differences = useMemo(() => Map.groupBy(differencesIn(results), ({ path }) => path), [results]);
  const [picked, setPicked] = useState<{ row: number; lane?: string }>();
  const firstToSee = Math.max(
    0,
    rows.findIndex((row) => row.some(isFailure)),
  );
  const index = picked?.row ?? firstToSee;
  const row = rows[index]!;
  const result = row.find(({ lane }) => lane === picked?.lane) ?? row.find(isFailure) ?? row[0]!;
  return (
    <Split id="run" direction="vertical" size="52%">
      <RunTable
        rows={rows}
        differences={differences}
        selected={index}
        shown={result}
        follow={running && !picked && !results[0]!.lane}
        onSelect={(at, lane) => setPicked({ row: at, lane })}
      />
      <RunDetail
        root={root}
        environment={run.environment}
        result={result}
        differences={differences.get(result.path) ?? []}
        runAgain={runAgain}
        openRequest={() => openRequestFile({ root, path: result.path })}
      />
    </Split>
  );
}
