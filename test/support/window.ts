import { test as base, expect } from '@playwright/test';
import { Lens, type LensOptions } from './lens';

export { expect, Lens };

/**
 * `test('…', async ({ lens }) => …)` gets a new app. `test.use({ lensOptions: { mode: 'browser' } })` makes it browser
 * mode. An exception that the page did not catch fails the test.
 */
export const test = base.extend<{ lensOptions: LensOptions; lens: Lens }>({
  lensOptions: [{}, { option: true }],
  lens: async ({ lensOptions }, use, info) => {
    const lens = await Lens.launch(lensOptions);
    await use(lens);
    if (info.status !== info.expectedStatus) {
      await lens.page.screenshot({ path: info.outputPath('failure.png'), timeout: 5000 }).catch(() => {});
    }
    await lens.close();
    expect(lens.errors).toEqual([]);
  },
});
