import type { Page } from 'playwright';
import { Lens } from '../../support/lens';
import type { BenchAgent } from '../bench-agent';
import { race, type Figure } from '../measure';

/** From the click on Send until the window shows the task as completed, with every event counted. */
export async function* run(agent: BenchAgent): AsyncGenerator<Figure> {
  const prompt = 'chunks 100000';
  for (const [mode, target] of [
    ['desktop', 3],
    ['browser', 4],
  ] as const) {
    const lens = await Lens.launch({ mode });
    try {
      await lens.page.getByRole('textbox', { name: 'Agent URL' }).fill(agent.url);
      await lens.page.getByRole('button', { name: 'Connect' }).click();
      const [ours, floor] = await race(
        () => timeSend(lens.page, prompt, '100,002 events'),
        () => agent.floor('jsonrpc', prompt),
      );
      const work = `100,000 chunks, ${mode === 'desktop' ? 'window' : 'browser mode'}`;
      yield { work, milliseconds: ours!, against: { name: 'floor', milliseconds: floor! }, target };
    } finally {
      await lens.close();
    }
  }
}

async function timeSend(page: Page, prompt: string, count: string): Promise<number> {
  await page.keyboard.press('ControlOrMeta+N');
  await page.getByRole('textbox', { name: 'Message', exact: true }).fill(prompt);
  const send = await page.getByRole('button', { name: 'Send', exact: true }).elementHandle();
  return page.evaluate(
    async ([button, shown]) => {
      const start = performance.now();
      (button as HTMLElement).click();
      const state = '[role=status][aria-label="Task state"]';
      while (
        !/completed/.test(document.querySelector(state)?.textContent ?? '') ||
        !document.body.textContent!.includes(shown as string)
      ) {
        await new Promise(requestAnimationFrame);
      }
      return performance.now() - start;
    },
    [send, count],
  );
}
