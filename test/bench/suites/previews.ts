import { randomBytes } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { crc32, deflateSync, inflateSync } from 'node:zlib';
import { SAMPLES } from '../../../electron/demo/samples/samples';
import { planMarkdown } from '../../../electron/demo/trail';
import { Lens } from '../../support/lens';
import { appended, chunk, status, task } from '../../support/payloads';
import { PreviewDriver } from '../../support/preview-driver';
import { startScriptedAgent } from '../../support/scripted-agent';
import { race, type Figure } from '../measure';
import { watchForStalls } from '../stalls';

const MB = 1_000_000;
const sample = (name: string) => SAMPLES.find(({ filename }) => filename === name)!.content();
const repeated = (name: string, size: number) =>
  sample(name)
    .toString()
    .repeat(size / sample(name).length);

/** By the work's name: the file's name, its bytes, and a selector that matches once it is on screen. */
const FILES: Record<string, [filename: string, content: () => Buffer | string, shown: string]> = {
  '10 MB image': ['noise.png', () => noisePng(1826), 'img:not([hidden])'],
  '100 MB file': [
    'noise.bin',
    () => Buffer.concat([Buffer.of(0, 1), randomBytes(100 * MB)]),
    '[data-token]:not(:empty)',
  ],
  '10 MB of text': ['notes.txt', () => repeated('notes.txt', 10 * MB), '[data-line]'],
  '10 MB of Python': ['pace.py', () => repeated('pace.py', 10 * MB), '[data-token]'],
  '10 MB of CSV': ['stops.csv', () => repeated('waypoints.csv', 10 * MB), '[role=gridcell]'],
  '10 MB of JSON Lines': ['track.jsonl', () => repeated('track.jsonl', 10 * MB), '[role=treeitem]'],
  '1 MB of HTML': ['brochure.html', () => repeated('brochure.html', MB), 'iframe'],
  'Two pages of PDF': ['permit.pdf', () => sample('permit.pdf'), 'canvas'],
};
const WITH_TARGETS = ['10 MB image', '100 MB file'];

/** From the click on Send until the preview is on screen, and the longest stall until a second later. */
export async function* run(): AsyncGenerator<Figure> {
  let frame: Buffer | undefined;
  let filename = '';
  let raw = '';
  const agent = await startScriptedAgent(async (call) => {
    call.events(task('working'));
    if (raw) call.raw((frame ??= call.frame(chunk([{ raw, filename }], { lastChunk: true }))));
    else await streamMarkdown(call.events);
    call.events(status('completed'));
    call.end();
  });
  const lens = await Lens.launch();
  try {
    await new PreviewDriver(lens.page).connect(agent.url);
    const [stall] = await race(async () => (await timePreview(lens, 'h1')).stall);
    yield { work: 'Longest stall while 1 MB of Markdown streams', milliseconds: stall!, target: 50 };

    for (const [work, [name, content, shown]] of Object.entries(FILES)) {
      [filename, raw, frame] = [name, Buffer.from(content()).toString('base64'), undefined];
      let latest = 0;
      const [time, longest, floor] = await race(
        async () => {
          const timed = await timePreview(lens, shown);
          latest = timed.stall;
          return timed.time;
        },
        async () => latest,
        () => timeBareDownload(agent.url),
      );
      const against = { name: 'bare download and decode', milliseconds: floor! };
      const hasTarget = WITH_TARGETS.includes(work);
      yield { work: `${work}, shown`, milliseconds: time!, ...(hasTarget && { against, target: 3 }) };
      yield { work: `${work}, longest stall`, milliseconds: longest!, ...(hasTarget && { target: 50 }) };
    }
  } finally {
    await lens.close();
    await agent.close();
  }
}

/** 10,000 chunks in a little over two seconds. */
async function streamMarkdown(send: (...events: object[]) => void): Promise<void> {
  const text = `${planMarkdown()}\n`.repeat(MB / planMarkdown().length + 1);
  for (let at = 0; at < MB; at += 100) {
    send((at === 0 ? chunk : appended)([{ text: text.slice(at, at + 100), mediaType: 'text/markdown' }]));
    if (at % 5000 === 0) await setTimeout(10);
  }
}

async function timePreview(lens: Lens, shown: string): Promise<{ time: number; stall: number }> {
  const { page } = lens;
  await page.keyboard.press('ControlOrMeta+N');
  await page.getByRole('textbox', { name: 'Message', exact: true }).fill('preview');
  const send = await page.getByRole('button', { name: 'Send', exact: true }).elementHandle();
  const longestStall = await watchForStalls(lens);
  const time = await page.evaluate(
    async ([button, selector]) => {
      const start = performance.now();
      (button as HTMLElement).click();
      let shownAt = 0;
      for (let endsAt = Infinity; performance.now() < endsAt; await new Promise(requestAnimationFrame)) {
        const tab = [...document.querySelectorAll('[role=tab]')].find((each) =>
          each.textContent.startsWith('Artifacts'),
        );
        if (tab?.ariaSelected === 'false') tab.dispatchEvent(new MouseEvent('mousedown', { bubbles: true }));
        else if (!shownAt && document.querySelector(`[data-view] ${selector}`)) shownAt = performance.now();
        document.querySelector('[data-view] [tabindex="0"]')?.scrollBy(0, 60);
        const state = document.querySelector('[role=status][aria-label="Task state"]')?.textContent;
        if (shownAt && state?.includes('completed')) endsAt = Math.min(endsAt, performance.now() + 1000);
        if (performance.now() - start > 60_000) throw new Error(`The preview never showed ${selector}.`);
      }
      return shownAt - start;
    },
    [send, shown],
  );
  return { time, stall: await longestStall() };
}

async function timeBareDownload(url: string): Promise<number> {
  const start = performance.now();
  const message = { messageId: 'floor', role: 'ROLE_USER', parts: [{ text: 'preview' }] };
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'SendStreamingMessage', params: { message } });
  const reply = await fetch(`${url}/rpc`, { method: 'POST', body, headers: { 'a2a-version': '1.0' } });
  const event = JSON.parse((await reply.text()).split('\n\n')[1]!.slice('data: '.length));
  const [{ raw, filename }] = event.result.artifactUpdate.artifact.parts;
  const bytes = Buffer.from(raw, 'base64');
  if (filename.endsWith('.png')) inflateSync(bytes.subarray(bytes.indexOf('IDAT') + 4));
  return performance.now() - start;
}

function noisePng(side: number): Buffer {
  const stride = 1 + side * 3;
  const rows = randomBytes(stride * side);
  for (let row = 0; row < side; row++) rows[row * stride] = 0;
  const word = (value: number) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');
  const part = (type: string, ...data: Buffer[]) => {
    const body = Buffer.concat([Buffer.from(type), ...data]);
    return [word(body.length - 4), body, word(crc32(body))];
  };
  return Buffer.concat([
    sample('summit.png').subarray(0, 8),
    ...part('IHDR', word(side), word(side), Buffer.of(8, 2, 0, 0, 0)),
    ...part('IDAT', deflateSync(rows)),
    ...part('IEND'),
  ]);
}
