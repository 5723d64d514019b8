import { join } from 'node:path';
import { ROOT } from '../../../scripts/root';
import { BINDING_LABELS, BINDINGS, type Binding } from '../../../shared/protocol/wire';
import type { BenchAgent } from '../bench-agent';
import { race, timeProcess, withHome, type Figure } from '../measure';

const CHUNKS = 'chunks 100000';

/** `a2a-lens send --json`, as a whole process. */
export const run = (agent: BenchAgent) =>
  withHome(async function* (home): AsyncGenerator<Figure> {
    function send(prompt: string, binding: Binding = 'jsonrpc', ...more: string[]) {
      const [shape, count] = prompt.split(' ');
      const args = [join(ROOT, 'dist/node/cli.js'), 'send', agent.url, prompt, '--json', '--binding', binding, ...more];
      const isWhole = (output: string) => {
        const { status, artifacts = [] } = JSON.parse(output).task;
        const parts = artifacts.flatMap((artifact: { parts: unknown[] }) => artifact.parts).length;
        return status.state === 'TASK_STATE_COMPLETED' && parts === (shape === 'statuses' ? 0 : Number(count));
      };
      return () => timeProcess(args, isWhole, { A2A_LENS_HOME: home });
    }
    async function againstFloor(work: string, prompt: string, binding: Binding, target?: number, ...more: string[]) {
      const [ours, floor] = await race(send(prompt, binding, ...more), () => agent.floor(binding, prompt));
      return { work, milliseconds: ours!, against: { name: 'floor', milliseconds: floor! }, target };
    }

    for (const binding of BINDINGS) {
      yield await againstFloor(`100,000 chunks, send --json, ${BINDING_LABELS[binding]}`, CHUNKS, binding, 2.5);
    }
    const secret = ['-H', 'Authorization: Bearer b3nch-Zq81-7fKw-token'];
    yield await againstFloor('The same on JSON-RPC, with a secret to search for', CHUNKS, 'jsonrpc', 2.5, ...secret);
    const [sdk, floor] = await race(
      () => agent.sdkClient(CHUNKS),
      () => agent.floor('jsonrpc', CHUNKS),
    );
    yield {
      work: "100,000 chunks, the JavaScript SDK's client",
      milliseconds: sdk!,
      against: { name: 'floor', milliseconds: floor! },
    };
    yield await againstFloor('100 chunks, send --json', 'chunks 100', 'jsonrpc');

    for (const [work, prompt, same, target] of [
      ['100,000 status messages', 'statuses 100000', CHUNKS, 2],
      ['10,000 separate artifacts', 'artifacts 10000', 'chunks 10000', 2],
      ['100,000 chunks, each written on its own', `${CHUNKS} apart`, CHUNKS, 2],
      ['1,000,000 chunks', 'chunks 1000000', CHUNKS, 11],
    ] as const) {
      const [ours, chunks] = await race(send(prompt), send(same));
      const name = `${Number(same.split(' ')[1]).toLocaleString('en')} chunks`;
      yield { work: `${work}, send --json`, milliseconds: ours!, against: { name, milliseconds: chunks! }, target };
    }
    yield await againstFloor(
      '100,000 chunks, each written on its own, against its own floor',
      `${CHUNKS} apart`,
      'jsonrpc',
    );
  });
