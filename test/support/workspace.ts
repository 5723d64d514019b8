import { expect, type Locator, type Page } from '@playwright/test';

/** The workspace as a user finds things in it: by role and name. */
export class Workspace {
  constructor(readonly page: Page) {}

  get address(): Locator {
    return this.page.getByRole('textbox', { name: 'Agent URL' });
  }

  get message(): Locator {
    return this.page.getByRole('textbox', { name: 'Message', exact: true });
  }

  get state(): Locator {
    return this.page.getByRole('status', { name: 'Task state' });
  }

  get recording(): Locator {
    return this.page.getByRole('region', { name: 'Recording' });
  }

  /** What the inspector under the timeline shows. */
  get inspector(): Locator {
    return this.recording.getByRole('tabpanel').getByRole('tabpanel').first();
  }

  get tabs(): Locator {
    return this.page.getByRole('tablist', { name: 'Open tabs' }).getByRole('tab');
  }

  get events(): Locator {
    return this.options('Events');
  }

  get history(): Locator {
    return this.options('History');
  }

  options(list: string): Locator {
    return this.page.getByRole('listbox', { name: list }).getByRole('option');
  }

  button(name: string): Locator {
    return this.page.getByRole('button', { name, exact: true });
  }

  async connect(address: string): Promise<void> {
    await this.address.fill(address);
    await this.button('Connect').click();
  }

  /** Sends a message, and waits until its own recording has reached a state. */
  async send(text: string, state: string): Promise<void> {
    await this.message.fill(text);
    await this.button('Send').click();
    await this.view('Timeline');
    await expect(this.events.filter({ hasText: 'request' }).filter({ hasText: text }).last()).toBeVisible();
    await expect(this.state).toHaveText(state);
  }

  /** Shows a view of the recording or of the selected event. */
  async view(name: string): Promise<void> {
    await this.recording.getByRole('tab', { name }).first().click();
  }

  async choose(menu: string | RegExp, item: string | RegExp): Promise<void> {
    await this.page.getByRole('button', { name: menu }).click();
    await this.page.getByRole('menu').getByText(item).first().click();
  }

  /** Runs a command from the palette. */
  async run(command: string): Promise<void> {
    await this.page.keyboard.press('ControlOrMeta+K');
    await expect(this.page.getByRole('dialog').getByRole('combobox')).toBeFocused();
    await this.page.keyboard.type(command);
    await this.page.keyboard.press('Enter');
  }
}
