import { setTimeout as sleep } from 'node:timers/promises';
import { Pool } from 'undici';
import type { Lens } from '../../support/lens';
import { appended, chunk, status, task } from '../../support/payloads';
import { startScriptedAgent, type ScriptedCall } from '../../support/scripted-agent';
import { compose, fidgetUntil, inWindow, timeSend } from '../drive-window';
import type { Figure } from '../measure';
import { watchForStalls } from '../stalls';

const PACED_EVENTS = 500;
const STREAMS = { count: 200, events: 200 };
const PUSHES = 5000;

const now = () => performance.timeOrigin + performance.now();

/** Calls `tick` so many times at a steady rate. */
async function atRate(perSecond: number, times: number, tick: (i: number) => unknown): Promise<void> {
  const start = performance.now();
  for (let i = 0; i < times; i++) {
    const early = start + (i * 1000) / perSecond - performance.now();
    if (early > 0) await sleep(early);
    tick(i);
  }
}

/** Events that arrive at a pace: how soon they show, and many streams or pushes at once. */
export async function* run(): AsyncGenerator<Figure> {
  const sentAt: number[] = [];
  let pushed: Promise<number> | undefined;
  const agent = await startScriptedAgent(async (call) => {
    if (call.operation === 'GetTask') return call.result(task('completed').task);
    if (call.operation === 'SendMessage') return (call.result(task('working')), (pushed = push(call)));
    const paced = call.params.message.parts[0].text === 'paced';
    call.events(task('working'));
    await atRate(paced ? 100 : 20, paced ? PACED_EVENTS : STREAMS.events, (i) => {
      if (paced) sentAt.push(now());
      call.events(i === 0 ? chunk('tick ') : appended('tick '));
    });
    call.events(status('completed'));
    call.end();
  });

  yield* inWindow(agent.url, async function* (lens) {
    const { page } = lens;
    await compose(page, 'paced');
    const [shownAt] = await Promise.all([
      page.evaluate(watchEventCount, PACED_EVENTS),
      timeSend(page, PACED_EVENTS + 2),
    ]);
    const delays = sentAt.map((time, i) => shownAt[i]! - time).sort((a, b) => a - b);
    yield {
      work: 'Event on the socket to on screen, at 100 a second, 95th percentile',
      milliseconds: delays[Math.floor(delays.length * 0.95)]!,
      target: 50,
    };

    const message = (text: string) => ({
      agent: agent.url,
      params: JSON.stringify({ message: { parts: [{ text }] } }),
    });
    const streams = Array(STREAMS.count).fill({ ...message('crowd'), operation: 'SendStreamingMessage' });
    yield* whileBusy(
      lens,
      '200 streams at once, 20 events a second each',
      streams,
      'crowd',
      STREAMS.count * (STREAMS.events + 2),
    );
    const pushes = [{ ...message('pushes'), operation: 'SendMessage', follow: 'push' }];
    // Besides the chunks: the reply, the closing status and the settling GetTask.
    yield* whileBusy(lens, '1,000 pushes a second', pushes, 'pushes', PUSHES + 3);
    yield { work: '1,000 pushes a second, slowest acknowledgement', milliseconds: await pushed! };
  });
  await agent.close();
}

async function push({ params }: ScriptedCall): Promise<number> {
  const { url, token } = params.configuration.taskPushNotificationConfig;
  const { origin, pathname: path } = new URL(url);
  const pool = new Pool(origin, { connections: 64 });
  const headers = { 'content-type': 'application/a2a+json', authorization: `Bearer ${token}` };
  async function deliver(payload: object): Promise<number> {
    const start = performance.now();
    await (await pool.request({ path, method: 'POST', headers, body: JSON.stringify(payload) })).body.dump();
    return performance.now() - start;
  }
  const waits = [await deliver(chunk('0 '))];
  const deliveries: Promise<number>[] = [];
  await atRate(1000, PUSHES - 1, (i) => deliveries.push(deliver(appended(`${i + 1} `))));
  waits.push(...(await Promise.all(deliveries)), await deliver(status('completed')));
  await pool.close();
  return Math.max(...waits);
}

/** Starts calls one after another, as the page would, and types and scrolls until history shows them all as done. */
async function* whileBusy(
  lens: Lens,
  work: string,
  requests: object[],
  search: string,
  events: number,
): AsyncGenerator<Figure> {
  await lens.page.evaluate(exposeEngine);
  const stop = await watchForStalls(lens);
  const recorded = lens.page.evaluate(
    async (given) => {
      const engine = Reflect.get(window, 'callEngine');
      for (const request of given.requests) await engine('calls', 'start', request);
      for (;;) {
        await new Promise((wake) => setTimeout(wake, 1000));
        const { items } = await engine('recordings', 'list', { search: given.search, offset: 0, limit: 1000 });
        if (items.every((item: any) => item.status === 'done'))
          return items.reduce((sum: number, item: any) => sum + item.events, 0);
      }
    },
    { requests, search },
  );
  await fidgetUntil(lens.page, recorded);
  yield { work: `${work}, longest stall`, milliseconds: await stop(), target: 50 };
  yield { work: `${work}, lost`, milliseconds: events - (await recorded), unit: 'events', target: 0 };
}

/** Runs in the page. No control starts 200 calls at once, so this speaks to the bridge as the page's own code does. */
function exposeEngine() {
  const { post, listen } = Reflect.get(window, 'desktop');
  const waiting = new Map();
  listen(({ i, r }: any) => waiting.get(i)?.(r.value));
  Reflect.set(window, 'callEngine', (group: string, name: string, input: unknown) => {
    const i = crypto.randomUUID();
    post({ t: 'q', i, m: 'call', a: [{ group, name, input }] });
    return new Promise((resolve) => waiting.set(i, resolve));
  });
}

/** Runs in the page. For each chunk, when the frame that first counted it was drawn. */
async function watchEventCount(total: number): Promise<number[]> {
  const shownAt: number[] = [];
  while (shownAt.length < total) {
    await new Promise(requestAnimationFrame);
    const pane = document.querySelector('[aria-label=Recording]')?.textContent ?? '';
    const count = Number(/Timeline.*?answer\D*([\d,]+) chunks/s.exec(pane)?.[1]?.replaceAll(',', '') ?? 0);
    while (shownAt.length < count) shownAt.push(performance.timeOrigin + performance.now());
  }
  return shownAt;
}
