import { createContext, Script } from 'node:vm';
import { parentPort } from 'node:worker_threads';
import { runChecks, type CheckInput } from '../../shared/collections/checks';
import type { Expectations } from '../../shared/collections/file-schemas';
import { parseJson } from '../../shared/json/json';

/** `expect` travels as JSON, like the answer, since a message would not keep exact numbers. */
export type CheckJob = Omit<CheckInput, 'bounded' | 'expect'> & { expect: string };

const TIME_LIMIT = { milliseconds: 1000, perMegabyte: 200 };
const sandbox = createContext({});
const callWork = new Script('work()');

/** Only V8's own watchdog can stop a regular expression that backtracks and leave the thread alive. */
function within<Result>(timeout: number, work: () => Result): Result {
  sandbox.work = work;
  try {
    return callWork.runInContext(sandbox, { timeout }) as Result;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new Error('This check took too long, and was stopped. Simplify its pattern.', { cause: error });
  } finally {
    sandbox.work = undefined;
  }
}

parentPort!.on('message', (job: CheckJob) => {
  const timeout = Math.round(TIME_LIMIT.milliseconds + (job.json.length / 1e6) * TIME_LIMIT.perMegabyte);
  const expect = parseJson(job.expect) as Expectations;
  const { captured, ...checked } = runChecks({ ...job, expect, bounded: (work) => within(timeout, work) });
  // In an object, a value that is undefined stays so. In a list it would become null.
  const values = [...captured].map(([name, value]) => ({ name, value }));
  parentPort!.postMessage(JSON.stringify({ ...checked, captured: values }));
});
