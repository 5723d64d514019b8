import { create } from 'zustand';
import { describeTally, type RequestResult } from '../../shared/collections/run-results';
import { messageOf } from '../../shared/user-error';
import { updateTab } from '../app/tab-store';
import { host } from '../host/host';
import { engine, scoped } from './collection-store';
import { showPlace, type RunData } from './open-tabs';

export interface RunState {
  runId: string;
  environment?: string;
  results: RequestResult[];
  total: number;
  running: boolean;
  /** The name of the request that is under way. */
  current?: string;
  problem?: string;
}

const SHOW_EVERY_MILLISECONDS = 60;

/** By tab. */
export const useRuns = create<Record<string, RunState | undefined>>(() => ({}));

export async function startRun(tabId: string, { matrix = false, ...place }: RunData): Promise<void> {
  if (useRuns.getState()[tabId]?.running) return;
  const where = scoped(place);
  const run: RunState = {
    runId: crypto.randomUUID(),
    environment: where.environment,
    results: [],
    total: 0,
    running: true,
  };
  let timer: ReturnType<typeof setTimeout> | undefined;
  const show = (): void => {
    clearTimeout(timer);
    timer = undefined;
    useRuns.setState({ [tabId]: { ...run, results: [...run.results] } });
  };
  const unsubscribe = host.on('runProgressed', ({ runId, total, result, running }) => {
    if (runId !== run.runId) return;
    if (result) run.results.push(result);
    Object.assign(run, { total, current: running ?? run.current });
    timer ??= setTimeout(show, SHOW_EVERY_MILLISECONDS);
  });
  show();
  await engine.run({ ...where, matrix, runId: run.runId }).catch((error: unknown) => (run.problem = messageOf(error)));
  unsubscribe();
  run.running = false;
  show();
  if (!run.problem) updateTab<RunData>(tabId, { last: { tally: describeTally(run.results), endedAt: Date.now() } });
}

export function stopRun(tabId: string): void {
  const run = useRuns.getState()[tabId];
  if (run?.running) void engine.stopRun({ runId: run.runId });
}

export function openRun(data: RunData): Promise<void> {
  const id = showPlace('collection-run', data);
  updateTab(id, data);
  return startRun(id, data);
}
