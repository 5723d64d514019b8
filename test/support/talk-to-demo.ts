import { expect, type Page } from '@playwright/test';

/** The main story in short: from the first screen to a streamed Markdown answer. */
export async function talkToDemo(page: Page): Promise<void> {
  await page.getByRole('button', { name: 'Try the demo agent' }).first().click();
  await page.getByRole('textbox', { name: 'Message', exact: true }).fill('stream');
  await page.getByRole('button', { name: 'Send', exact: true }).click();
  await expect(page.getByRole('status', { name: 'Task state' })).toContainText(/completed/i);
  await expect(page.getByText('Larch Ridge Loop').first()).toBeVisible();
}
