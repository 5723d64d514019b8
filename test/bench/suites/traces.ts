import { join } from 'node:path';
import { ROOT } from '../../../scripts/root';
import type { BenchAgent } from '../bench-agent';
import { race, timeProcess, withHome, type Figure } from '../measure';

/** `a2a-lens trace`, as whole processes, against receiving the same stream live. */
export const run = (agent: BenchAgent) =>
  withHome(async function* (home): AsyncGenerator<Figure> {
    const lens =
      (didTheWork: RegExp, ...args: string[]) =>
      () =>
        timeProcess([join(ROOT, 'dist/node/cli.js'), ...args], (output) => didTheWork.test(output), {
          A2A_LENS_HOME: home,
        });
    const completed = /TASK_STATE_COMPLETED/;

    for (const [stream, prompt] of [
      ['100 chunks', 'chunks 100'],
      ['100,000 chunks', 'chunks 100000'],
      ['10,000 artifacts', 'artifacts 10000'],
    ] as const) {
      const file = (name: string) => join(home, name);
      const send = (...more: string[]) => lens(completed, 'send', agent.url, prompt, '--json', ...more);
      await send('--binding', 'grpc', '--trace', file('grpc.a2atrace'))();
      const contestants = {
        'send --trace': send('--trace', file('sent.a2atrace')),
        'export as a trace': lens(/^Wrote/, 'trace', 'export', '-o', file('out.a2atrace')),
        'export as a web page': lens(/^Wrote/, 'trace', 'export', '-o', file('out.html')),
        'export as HAR': lens(/^Wrote/, 'trace', 'export', '-o', file('out.har')),
        'open the trace': lens(completed, 'trace', 'show', file('out.a2atrace'), '--json'),
        'open the HAR': lens(completed, 'trace', 'show', file('out.har'), '--json'),
        'diff JSON-RPC against gRPC': lens(
          /^No differences/,
          'trace',
          'diff',
          file('out.a2atrace'),
          file('grpc.a2atrace'),
        ),
      };
      const [live, ...times] = await race(send(), ...Object.values(contestants));
      for (const [index, work] of Object.keys(contestants).entries()) {
        yield {
          work: `${stream}, ${work}`,
          milliseconds: times[index]!,
          against: { name: 'send --json', milliseconds: live! },
        };
      }
    }
  });
