import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ROOT } from '../../../scripts/root';
import { CARD_PATH } from '../../../shared/card/address';
import type { BenchAgent } from '../bench-agent';
import { race, timeProcess, type Figure } from '../measure';

const BARE_REQUEST = `
  import { request } from 'undici';
  const { body } = await request(process.argv[1], { headers: { 'A2A-Version': '1.0' } });
  console.log(JSON.stringify({ card: await body.json() }));
`;

/** `a2a-lens card --json`, as a whole process. */
export async function* run({ url }: BenchAgent): AsyncGenerator<Figure> {
  const env = { A2A_LENS_HOME: mkdtempSync(join(tmpdir(), 'lens-bench-')) };
  const hasCard = (output: string) => JSON.parse(output).card.supportedInterfaces.length > 0;
  const [ours, bare] = await race(
    () => timeProcess([join(ROOT, 'dist/node/cli.js'), 'card', url, '--json'], hasCard, env),
    () => timeProcess(['--input-type=module', '--eval', BARE_REQUEST, url + CARD_PATH], hasCard),
  ).finally(() => rmSync(env.A2A_LENS_HOME, { recursive: true }));
  yield {
    work: 'card --json',
    milliseconds: ours!,
    against: { name: 'a bare undici request', milliseconds: bare! },
    target: 1.3,
  };
}
