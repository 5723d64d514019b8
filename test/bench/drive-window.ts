import type { Page } from 'playwright';
import { Lens, type LensOptions } from '../support/lens';
import { Workspace } from '../support/workspace';
import type { Figure } from './measure';

/** Runs `work` in a window that is connected to an agent. */
export async function* inWindow(url: string, work: (lens: Lens) => AsyncGenerator<Figure>, options?: LensOptions) {
  const lens = await Lens.launch(options);
  try {
    const workspace = new Workspace(lens.page);
    await workspace.connect(url);
    await workspace.message.waitFor();
    yield* work(lens);
  } finally {
    await lens.close();
  }
}

/** Opens a request tab with a message in it, in place of the last one. */
export async function compose(page: Page, text: string): Promise<void> {
  const workspace = new Workspace(page);
  await workspace.tabs.last().click({ button: 'middle' });
  await workspace.button('New request').first().click();
  await workspace.events.first().waitFor({ state: 'detached' });
  await workspace.message.fill(text);
}

/** From the click on Send until the window shows the task as completed, with every event counted. */
export async function timeSend(page: Page, events: number): Promise<number> {
  return page.evaluate(
    async ([button, count]) => {
      if (document.body.textContent!.includes(count as string)) throw new Error('An earlier result is still on show.');
      const start = performance.now();
      (button as HTMLElement).click();
      for (;;) {
        const state = document.querySelector('[role=status][aria-label="Task state"]')?.textContent;
        if (state === 'completed' && document.body.textContent!.includes(count as string))
          return performance.now() - start;
        if (performance.now() - start > 120_000) throw new Error(`The window never showed ${count}.`);
        await new Promise(requestAnimationFrame);
      }
    },
    [await new Workspace(page).button('Send').elementHandle(), `${events.toLocaleString('en')} events`],
  );
}

/** Types and scrolls, as a person would, until something else is over. */
export async function fidgetUntil(page: Page, over: Promise<unknown>): Promise<void> {
  let isOver = false;
  const finished = over.finally(() => (isOver = true));
  await new Workspace(page).message.focus();
  await page.mouse.move(1000, 400);
  for (let turn = 0; !isOver; turn++) {
    await page.keyboard.press('x');
    await page.mouse.wheel(0, turn % 8 < 4 ? -120 : 120);
    await page.waitForTimeout(60);
  }
  await finished;
}
