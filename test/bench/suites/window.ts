import type { Lens } from '../../support/lens';
import type { BenchAgent } from '../bench-agent';
import { compose, fidgetUntil, inWindow, timeSend } from '../drive-window';
import { race, type Figure } from '../measure';
import { watchForStalls } from '../stalls';

const CHUNKS = 'chunks 100000';

/** Long streams in the real window and in browser mode. */
export async function* run(agent: BenchAgent): AsyncGenerator<Figure> {
  async function againstFloor(lens: Lens, work: string, target: number): Promise<Figure> {
    const [ours, floor] = await race(send(lens, CHUNKS), () => agent.floor('jsonrpc', CHUNKS));
    return { work, milliseconds: ours!, against: { name: 'floor', milliseconds: floor! }, target };
  }

  yield* inWindow(agent.url, async function* (lens) {
    yield await againstFloor(lens, '100,000 chunks, window', 3);
    for (const [work, prompt] of [
      ['100,000 chunks', CHUNKS],
      ['100,000 status messages', 'statuses 100000'],
      ['10,000 separate artifacts', 'artifacts 10000'],
      ['1,000,000 chunks', 'chunks 1000000'],
    ] as const) {
      const [stall] = await race(() => longestStall(lens, prompt));
      yield { work: `Longest stall while typing and scrolling, ${work}`, milliseconds: stall!, target: 50 };
    }
    const [million, chunks] = await race(send(lens, 'chunks 1000000'), send(lens, CHUNKS));
    yield {
      work: '1,000,000 chunks, window',
      milliseconds: million!,
      against: { name: '100,000 chunks', milliseconds: chunks! },
      target: 11,
    };
    // Both readings come late, so that code which loads on first use, such as the editor's, is in each.
    await send(lens, CHUNKS)();
    const before = await rendererHeap(lens);
    await send(lens, 'chunks 1000000')();
    const against = { name: 'after 100,000', milliseconds: before };
    yield {
      work: "Renderer's heap after 1,000,000 chunks",
      milliseconds: await rendererHeap(lens),
      unit: 'MB',
      against,
    };
  });
  yield* inWindow(
    agent.url,
    async function* (lens) {
      yield await againstFloor(lens, '100,000 chunks, browser mode', 4);
    },
    { mode: 'browser' },
  );
}

const eventsIn = (prompt: string) => Number(prompt.split(' ')[1]) + 2;

function send({ page }: Lens, prompt: string) {
  return () => compose(page, prompt).then(() => timeSend(page, eventsIn(prompt)));
}

async function longestStall(lens: Lens, prompt: string): Promise<number> {
  await compose(lens.page, prompt);
  const stop = await watchForStalls(lens);
  const sent = timeSend(lens.page, eventsIn(prompt));
  await lens.page.getByRole('status', { name: 'Task state' }).waitFor();
  await fidgetUntil(lens.page, sent);
  return stop();
}

async function rendererHeap({ page }: Lens): Promise<number> {
  const session = await page.context().newCDPSession(page);
  await session.send('HeapProfiler.collectGarbage');
  const { usedSize, backingStorageSize } = await session.send('Runtime.getHeapUsage');
  await session.detach();
  return (usedSize + backingStorageSize) / 1e6;
}
