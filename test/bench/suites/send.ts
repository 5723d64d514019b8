import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ROOT } from '../../../scripts/root';
import { BINDING_LABELS, BINDINGS } from '../../../shared/protocol/wire';
import type { BenchAgent } from '../bench-agent';
import { race, timeProcess, type Figure } from '../measure';

/** `a2a-lens send --json`, as a whole process. */
export async function* run(agent: BenchAgent): AsyncGenerator<Figure> {
  const home = mkdtempSync(join(tmpdir(), 'lens-bench-'));
  const prompt = 'chunks 100000';
  try {
    for (const binding of BINDINGS) {
      const args = [join(ROOT, 'dist/node/cli.js'), 'send', agent.url, prompt, '--json', '--binding', binding];
      const whole = (output: string) => JSON.parse(output).task.artifacts[0].parts.length === 100_000;
      const [ours, floor] = await race(
        () => timeProcess(args, whole, { A2A_LENS_HOME: home }),
        () => agent.floor(binding, prompt),
      );
      const against = { name: 'floor', milliseconds: floor! };
      yield {
        work: `100,000 chunks, send --json, ${BINDING_LABELS[binding]}`,
        milliseconds: ours!,
        against,
        target: 2.5,
      };
    }
  } finally {
    rmSync(home, { recursive: true });
  }
}
