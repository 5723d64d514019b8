import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startDemoAgent } from '../../../electron/demo/demo-agent';
import { ROOT } from '../../../scripts/root';
import { race, timeProcess, type Figure } from '../measure';

const PROMPTS = ['--long-prompt', 'slow 20', '--input-prompt', 'ask', '--auth-prompt', 'auth'];
const TARGET_MILLISECONDS = 10_000;

/** `a2a-lens check` on all six interfaces of the demo agent, as a whole process. */
export async function* run(): AsyncGenerator<Figure> {
  const demo = await startDemoAgent();
  const env = { A2A_LENS_HOME: mkdtempSync(join(tmpdir(), 'lens-bench-')) };
  const passed = (output: string) => JSON.parse(output).ok && JSON.parse(output).summary.passed > 80;
  const args = [join(ROOT, 'dist/node/cli.js'), 'check', demo.url, '--json'];
  const [plain, prompted] = await race(
    () => timeProcess(args, passed, env),
    () => timeProcess([...args, ...PROMPTS], passed, env),
  ).finally(() => demo.close());
  rmSync(env.A2A_LENS_HOME, { recursive: true });
  const against = { name: 'the time allowed', milliseconds: TARGET_MILLISECONDS };
  yield { work: 'check, demo agent', milliseconds: plain!, against, target: 1 };
  yield { work: 'check, demo agent, with prompts', milliseconds: prompted!, against, target: 1 };
}
