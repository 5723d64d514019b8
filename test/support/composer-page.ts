import { expect, type Locator, type Page } from '@playwright/test';

/** The request tab, as a user works it. */
export class ComposerPage {
  readonly composer: Locator;
  readonly recording: Locator;
  readonly message: Locator;
  readonly state: Locator;
  readonly refusal: Locator;

  constructor(readonly page: Page) {
    this.composer = page.getByRole('region', { name: 'Composer' });
    this.recording = page.getByRole('region', { name: 'Recording' });
    this.message = this.box('Message');
    this.refusal = page.getByRole('alert').filter({ hasText: 'Nothing was sent' });
    this.state = page.getByRole('status', { name: 'Task state' });
  }

  box(name: string): Locator {
    return this.page.getByRole('textbox', { name, exact: true });
  }

  button(name: string): Locator {
    return this.page.getByRole('button', { name, exact: true });
  }

  async connect(url: string): Promise<void> {
    await this.box('Agent URL').fill(url);
    await this.button('Connect').click();
    await expect(this.message).toBeFocused();
  }

  async section(name: string): Promise<void> {
    await this.composer.getByRole('tab', { name: new RegExp(`^${name}`) }).click();
  }

  async choose(select: string, option: string): Promise<void> {
    await this.page.getByRole('combobox', { name: select, exact: true }).click();
    await this.page.getByRole('option', { name: option, exact: true }).click();
  }

  async pick(menu: RegExp, item: string): Promise<void> {
    await this.page.getByRole('button', { name: menu }).click();
    await this.page.getByRole('menu').getByText(item, { exact: true }).click();
    await expect(this.page.getByRole('menu')).toBeHidden();
  }

  async send(text?: string): Promise<void> {
    if (text !== undefined) await this.message.fill(text);
    await this.button('Send').click();
  }

  /** The whole id behind the shortened one in the recording's header. */
  async taskId(): Promise<string> {
    await this.recording.getByRole('button', { name: /^task / }).click();
    await expect(this.page.getByText('Copied the task id.').first()).toBeVisible();
    return this.clipboard();
  }

  /** Read by pasting, since the page itself may not read the clipboard. */
  async clipboard(): Promise<string> {
    const box = await this.page.evaluateHandle(() => document.body.appendChild(document.createElement('textarea')));
    await box.focus();
    await this.page.keyboard.press('ControlOrMeta+v');
    return box.evaluate((element) => (element.remove(), element.value));
  }

  /** Replaces the text of the editor on show, as a paste does. */
  async pasteInEditor(text: string): Promise<void> {
    await this.composer.locator('.view-lines').click();
    await this.page.keyboard.press('ControlOrMeta+a');
    await this.page.evaluate((pasted) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData('text/plain', pasted);
      document.activeElement!.dispatchEvent(
        new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }),
      );
    }, text);
  }
}
