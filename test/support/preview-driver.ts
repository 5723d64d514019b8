import { expect, type Locator, type Page } from '@playwright/test';

/** The steps to a preview, as a user takes them. */
export class PreviewDriver {
  constructor(private readonly page: Page) {}

  get preview(): Locator {
    return this.page.locator('[data-view]').filter({ visible: true });
  }

  async connect(url: string): Promise<void> {
    await this.page.getByRole('textbox', { name: 'Agent URL' }).fill(url);
    await this.page.getByRole('button', { name: 'Connect', exact: true }).click();
  }

  /** Sends a message and turns to its artifacts. */
  async send(text: string): Promise<void> {
    await this.page.getByRole('textbox', { name: 'Message', exact: true }).fill(text);
    await this.page.getByRole('button', { name: 'Send', exact: true }).click();
    await this.page.getByRole('tab', { name: /^Artifacts/ }).click();
  }

  async completed(): Promise<void> {
    await this.page.getByRole('status', { name: 'Task state' }).getByText('completed').waitFor();
  }

  /** Moves down the list of artifacts to the one of that name. */
  async open(name: string): Promise<void> {
    const list = this.page.getByRole('listbox', { name: 'Artifacts' });
    const option = list.getByRole('option').filter({ has: this.page.getByText(name, { exact: true }) });
    await expect(async () => {
      if (!(await option.isVisible())) await list.evaluate((element) => element.scrollBy(0, element.clientHeight));
      await option.click({ timeout: 2000 });
    }).toPass({ timeout: 30_000 });
  }

  async showsImage(width: number): Promise<void> {
    await expect(this.preview.locator('img')).toBeVisible();
    await expect(this.preview.locator('img')).toHaveJSProperty('naturalWidth', width);
  }

  async viewAs(label: string): Promise<void> {
    await this.preview.getByRole('combobox', { name: 'View as' }).click();
    await this.page.getByRole('option', { name: label }).click();
  }
}
