import { join } from 'node:path';
import { _electron, type Page } from 'playwright';
import { createCore } from '../../../electron/engine/core';
import { ROOT } from '../../../scripts/root';
import { findDisplay, findElectron, SANDBOX_FLAGS } from '../../../scripts/runtime';
import { Lens } from '../../support/lens';
import type { BenchAgent } from '../bench-agent';
import { race, withHome, type Figure } from '../measure';

const RECORDINGS = 10_000;

/** A data folder with 10,000 recordings, the newest of them 100,000 events long. */
export const run = (agent: BenchAgent) =>
  withHome(async function* (home): AsyncGenerator<Figure> {
    await fill(home, agent.url);
    const display = await findDisplay();
    const env = { ...(process.env as Record<string, string>), ...display.env, A2A_LENS_HOME: home };
    const [ours, empty] = await race(
      () => timeLaunch(ROOT, env, '[aria-label=History] [role=option]'),
      () => timeLaunch(join(ROOT, 'test/bench/empty-window.cjs'), env, 'input'),
    ).finally(() => display.stop());
    yield {
      work: 'Launch to usable, 10,000 recordings',
      milliseconds: ours!,
      against: { name: 'an empty window', milliseconds: empty! },
      target: 1.5,
    };

    const lens = await Lens.launch({ env: { A2A_LENS_HOME: home } });
    try {
      let round = 0;
      const [reopen, search] = await race(
        () => timeReopen(lens),
        () => timeSearch(lens, 1234 + 1000 * round++),
      );
      yield { work: 'Reopen 100,000 events after a launch', milliseconds: reopen!, target: 500 };
      yield { work: 'Search 10,000 recordings', milliseconds: search!, target: 100 };
    } finally {
      await lens.close();
    }
  });

async function fill(home: string, agent: string): Promise<void> {
  const core = createCore({ home });
  const send = (text: string, title: string) =>
    core.calls.run(
      { agent, operation: 'SendStreamingMessage', params: JSON.stringify({ message: { parts: [{ text }] } }) },
      { title },
    );
  let next = 1;
  const worker = async () => {
    while (next < RECORDINGS) await send('chunks 40', `Order no${next++}x of the day`);
  };
  await Promise.all(Array.from({ length: 50 }, worker));
  await send('chunks 100000', 'The long one');
  await core.close();
}

async function timeLaunch(app: string, env: Record<string, string>, usable: string): Promise<number> {
  const start = Date.now();
  const launched = await _electron.launch({
    executablePath: findElectron().executable,
    args: [app, ...SANDBOX_FLAGS],
    env,
  });
  const shown = await (
    await launched.firstWindow()
  ).waitForFunction((selector) => document.querySelector(selector) && Date.now(), usable);
  const elapsed = (await shown.jsonValue())! - start;
  await launched.close();
  return elapsed;
}

async function timeReopen(lens: Lens): Promise<number> {
  const page = await lens.restart();
  const entry = page.getByRole('listbox', { name: 'History' }).getByText('The long one');
  await entry.waitFor();
  await page.waitForTimeout(1000);
  const elapsed = await timeUntilShown(page, 'click', () => entry.click(), 'Events', '100,000 chunks');
  await page.keyboard.press('ControlOrMeta+W');
  await page.waitForTimeout(1000);
  return elapsed;
}

async function timeSearch({ page }: Lens, order: number): Promise<number> {
  const box = page.getByPlaceholder('Search history');
  const elapsed = await timeUntilShown(page, 'input', () => box.fill(`no${order}x`), 'History', `no${order}x`);
  await box.fill('');
  return elapsed;
}

/** From the event that an action causes until a list shows a text. */
async function timeUntilShown(page: Page, event: string, act: () => Promise<void>, list: string, text: string) {
  const watch = await page.evaluateHandle(
    (given) => {
      const elapsed = new Promise<number>((resolve, reject) => {
        const options = { capture: true, once: true };
        window.addEventListener(
          given.event,
          async () => {
            const start = performance.now();
            while (!document.querySelector(`[aria-label=${given.list}]`)?.textContent?.includes(given.text)) {
              if (performance.now() - start > 20_000) return reject(new Error(`${given.text} never showed.`));
              await new Promise(requestAnimationFrame);
            }
            resolve(performance.now() - start);
          },
          options,
        );
      });
      return { elapsed };
    },
    { event, list, text },
  );
  await act();
  return watch.evaluate((held) => held.elapsed);
}
