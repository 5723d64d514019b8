import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator, Page } from '@playwright/test';
import { startDemoAgent, type DemoAgent } from '../../electron/demo/demo-agent';
import { ROOT } from '../../scripts/root';
import { seriousViolations } from '../support/accessibility';
import { sending, writeFiles } from '../support/collection-files';
import { ComposerPage } from '../support/composer-page';
import type { Lens } from '../support/lens';
import { expect, test } from '../support/window';
import { Workspace } from '../support/workspace';

let demo: DemoAgent;
test.beforeAll(async () => void (demo = await startDemoAgent()));
test.afterAll(() => demo.close());

const item = (page: Page, name: string): Locator => page.getByRole('treeitem').filter({ hasText: name });

async function choose(page: Page, name: string, action: string) {
  await item(page, name).first().click({ button: 'right' });
  await page.getByRole('menuitem', { name: action, exact: true }).click();
}

async function look(lens: Lens, name: string) {
  expect(await seriousViolations(lens.page)).toEqual([]);
  if (process.env.SCREENSHOTS) await lens.screenshots(`collections-${name}`);
}

test('the example collection is sent, edited, run and changed from outside', async ({ lens }) => {
  const { page } = lens;
  const [workspace, tab] = [new Workspace(page), new ComposerPage(page)];
  cpSync(join(ROOT, 'examples/trail-guide'), join(lens.home, 'repo'), { recursive: true });
  const root = writeFiles(join(lens.home, 'repo'), { 'environments/test.yml': `baseUrl: ${demo.url}\n` });
  const text = (path: string) => readFileSync(join(root, path), 'utf8');
  await lens.answerFolderDialog(root);
  await tab.button('Open a folder').click();
  await tab.pick(/^Environment/, 'test');

  await test.step('a capture carries from one tab to the next', async () => {
    await item(page, 'Booking').click();
    await item(page, 'Name the night').click();
    await tab.send();
    await expect(page.getByText('The variable {{taskId}} has no value.')).toBeVisible();
    await item(page, 'Ask for a bunk').click();
    await expect(tab.message).toHaveValue('Book a bunk at Larch Hut');
    await tab.send();
    await tab.section('Checks');
    await expect(tab.composer.getByRole('img', { name: 'Passed' })).toHaveCount(4);
    await look(lens, 'checks');
    await item(page, 'Name the night').click();
    await expect(tab.message).toHaveValue('{{night}}, for {{hikers}}');
    await tab.send();
    await expect(tab.state).toHaveText('completed');
  });

  await test.step('variables complete and show their value, and Save changes one line', async () => {
    const before = text('1-booking/2-answer.yml');
    await tab.message.hover({ position: { x: 30, y: 16 } });
    await expect(page.getByRole('tooltip')).toContainText('Friday');
    await tab.message.fill('');
    await tab.message.pressSequentially('On {{night}}, {{hi');
    await expect(workspace.options('Variables')).toHaveText([/hikers.*2/]);
    await look(lens, 'variables');
    await tab.message.press('Enter');
    await expect(tab.message).toHaveValue('On {{night}}, {{hikers}}');
    await expect(workspace.tabs.getByLabel(/unsaved/i)).toHaveCount(1);
    await page.keyboard.press('ControlOrMeta+S');
    await expect(workspace.tabs.getByLabel(/unsaved/i)).toHaveCount(0);
    expect(text('1-booking/2-answer.yml')).toBe(
      before.replace('{{night}}, for {{hikers}}', 'On {{night}}, {{hikers}}'),
    );
  });

  await test.step('so they do in the JSON and in Auth', async () => {
    await tab.section('JSON');
    await page.locator('.view-lines').getByText('{{night}}').hover();
    await expect(page.locator('.monaco-hover').filter({ hasText: 'Friday' })).toBeVisible();
    await page.locator('.view-lines').getByText('{{hikers}}').click();
    await page.keyboard.press('End');
    await page.keyboard.press('ArrowLeft');
    await page.keyboard.type(' {{ni');
    await expect(page.locator('.suggest-widget .focused')).toHaveText(/night.*Friday/);
    await page.keyboard.press('Enter');
    await look(lens, 'json');
    await tab.section('Auth');
    await tab.choose('This request uses', 'Its own bearer token');
    await tab.composer.getByLabel('Token', { exact: true }).pressSequentially('{{ni');
    await expect(workspace.options('Variables')).toHaveText([/night.*Friday/]);
    await look(lens, 'auth');
    await page.keyboard.press('Enter');
    await expect(tab.box('Token')).toHaveValue('{{night}}');
    await tab.choose('This request uses', 'The agent’s sign-in');
    await tab.section('Message');
    await expect(tab.message).toHaveValue('On {{night}}, {{hikers}} {{night}}');
    await tab.message.fill('On {{night}}, {{hikers}}');
  });

  await test.step('settings are edited in a form, which keeps comments and saves no credential', async () => {
    const before = text('collection.yml');
    await choose(page, 'Trail guide', 'Settings');
    await tab.box('Name of variable 4').fill('night');
    await page.keyboard.press('ControlOrMeta+S');
    await expect(page.getByText('The variable night is there twice.')).toHaveCount(2);
    await tab.box('Name of variable 4').fill('hut');
    await tab.box('Value of variable 4').fill('Larch: "upper"');
    await tab.choose('Requests use', 'A bearer token');
    await page.getByLabel('Token', { exact: true }).fill('tok-4d5e6f7a8b');
    await look(lens, 'settings');
    await page.keyboard.press('ControlOrMeta+S');
    await expect(tab.box('Token')).toHaveValue('{{token}}');
    expect(text('collection.yml')).toBe(
      `${before}  hut: 'Larch: "upper"'\nauth:\n  type: bearer\n  token: "{{token}}"\nsecrets:\n  - token\n`,
    );
    await item(page, 'Name the night').click();
    await tab.section('Auth');
    await expect(tab.composer.getByText('A bearer token from collection.yml.')).toBeVisible();
    await look(lens, 'inherited');
    await tab.section('Headers');
    await expect(tab.composer.getByText('Inherits X-Request-Id from collection.yml.')).toBeVisible();
    await tab.section('Message');
  });

  await test.step('it passes, also on every interface', async () => {
    await choose(page, 'Trail guide', 'Run');
    const result = page.getByRole('status', { name: 'Run result' });
    await expect(result).toHaveText('9 passed');
    await page.getByRole('switch', { name: 'Every interface' }).click();
    await tab.button('Run').click();
    await expect(result).toHaveText('54 passed');
    await expect(page.getByText('The interfaces differ in findings')).toBeVisible();
    await look(lens, 'matrix');
  });

  await test.step('an edit from outside appears, and a clash loses neither side', async () => {
    const path = '1-booking/2-answer.yml';
    await item(page, 'Name the night').click();
    writeFiles(root, { [path]: text(path).replace(/On .*}}/, 'Pulled'), 'broken.yml': 'name: x\n  y: z\n' });
    await expect(tab.message).toHaveValue('Pulled');
    await expect(item(page, 'broken')).toHaveAttribute('title', /^broken.yml:1: /);
    await tab.message.fill('Mine');
    writeFiles(root, { [path]: text(path).replace('Pulled', 'Theirs') });
    await expect(page.getByRole('dialog').getByText(/Theirs/)).toBeVisible();
    await look(lens, 'clash');
    await tab.button('Keep both').click();
    await expect(workspace.tabs.filter({ hasText: 'Name the night (my edit)' })).toBeVisible();
    expect(text('1-booking/Name the night (my edit).yml')).toContain('Mine');
    expect(text(path)).toContain('Theirs');
    await tab.message.fill('Mine again');
    writeFiles(root, { '1-booking/Name the night (my edit).yml': text(path).replace('Theirs', 'Theirs again') });
    await tab.button('Use the file').click();
    await expect(tab.message).toHaveValue('Theirs again');
    await expect(workspace.tabs.filter({ hasText: 'Mine again' })).toBeVisible();
    await item(page, 'broken').click();
    await expect(page.getByRole('alert').filter({ hasText: 'broken.yml:1' })).toBeVisible();
    await look(lens, 'source');
  });

  await test.step('a failure shows expected beside actual, and leads to its event', async () => {
    await choose(page, 'Booking', 'Run');
    await expect(page.getByRole('status', { name: 'Run result' })).toHaveText('3 passed, 2 failed');
    await expect(page.getByRole('list', { name: 'Check results' })).toContainText(/ExpectedFridayActual.*Theirs/);
    await look(lens, 'run');
    await workspace.choose('Export', 'JUnit report…');
    await expect.poll(() => readdirSync(lens.downloads)).toEqual(['Booking.xml']);
    await tab.button('Show event').click();
    await expect(workspace.events.and(page.getByRole('option', { selected: true }))).toContainText('task');
  });
});

test('requests are saved without set-up, arranged, and come from curl', async ({ lens }) => {
  const { page } = lens;
  const [workspace, tab] = [new Workspace(page), new ComposerPage(page)];
  const root = join(lens.home, 'collections/My requests');
  const dialog = page.getByRole('dialog');
  const named = async (name: string) => {
    await dialog.getByRole('textbox', { name: 'Name' }).fill(name);
    await page.keyboard.press('Enter');
    await expect(dialog).toBeHidden();
  };
  await tab.connect(demo.url);
  await tab.message.fill('ask');
  await tab.section('Headers');
  await tab.box('Name of header 1').fill('Authorization');
  await tab.box('Value of header 1').fill('Bearer tok-3c1d5e7f90');
  await tab.section('Checks');
  await tab.pick(/^Add check/, 'Text contains');
  await tab.box('Text to find').fill('Which night');
  await tab.button('Save').click();
  await look(lens, 'save');
  await named('First');
  const saved = readFileSync(join(root, 'First.yml'), 'utf8');
  expect(saved).toContain('Authorization: Bearer {{token}}');
  expect(saved).toContain('expect:\n  textContains: Which night\n');

  await tab.section('Message');
  await tab.send();
  await expect(tab.state).toHaveText('input required');
  await tab.send('Sunday');
  await expect(tab.state).toHaveText('completed');
  await tab.pick(/^More ways to save/, 'Save conversation…');
  await named('Talk');
  await choose(page, 'Talk', 'Run');
  await expect(page.getByRole('status', { name: 'Run result' })).toHaveText('2 passed');

  const names = page.getByRole('treeitem');
  await item(page, 'First').dragTo(item(page, 'Sunday'), { targetPosition: { x: 60, y: 3 } });
  await expect(names).toHaveText([/My requests/, /Talk/, /ask/, /First/, /Sunday/]);
  await choose(page, 'First', 'Duplicate');
  await item(page, 'First copy').click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Rename…' }).click();
  await named('Größe');
  await item(page, 'Größe').click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Delete' }).click();
  await expect(item(page, 'Größe')).toBeHidden();
  await tab.button('Undo').click();
  await expect(item(page, 'Größe')).toBeVisible();
  expect(existsSync(join(root, 'Talk/Größe.yml'))).toBe(true);
  writeFiles(root, { 'Deep/er/found.yml': sending('x') });
  await tab.button('Search collections').click();
  await page.keyboard.type('found');
  await expect(names).toHaveText([/My requests/, /Deep/, /er/, /found/]);

  await page.keyboard.press('Escape');
  await tab.pick(/^Environment/, 'New environment…');
  await named('stage');
  await tab.box('Name of variable 1').fill('password');
  await tab.box('Value of variable 1').fill('pw-7a6b5c4d3e');
  await page.keyboard.press('ControlOrMeta+S');
  await expect.poll(() => readFileSync(join(root, 'environments/stage.yml'), 'utf8')).toContain('{{passwordSecret}}');
  await look(lens, 'environment');
  await tab.pick(/^Environment/, 'Secrets…');
  await expect(dialog.getByLabel('passwordSecret', { exact: true })).toHaveAttribute('placeholder', /^Set/);
  await look(lens, 'secrets');
  await tab.button('Cancel').click();

  await choose(page, 'My requests', 'Export as one file…');
  await expect.poll(() => readdirSync(lens.downloads)).toEqual(['My requests.a2acollection']);
  const chooser = page.waitForEvent('filechooser');
  await workspace.run('Import a collection');
  await (await chooser).setFiles(join(lens.downloads, 'My requests.a2acollection'));
  await expect(page.getByText('Imported 5 requests.')).toBeVisible();

  await workspace.run('Paste a curl command');
  const body = '{"jsonrpc":"2.0","id":1,"method":"SendMessage","params":{"message":{"parts":[{"text":"from curl"}]}}}';
  await tab.box('Command').fill(`curl ${demo.addresses.jsonrpc} -H 'A2A-Version: 1.0' -d '${body}'`);
  await tab.button('Make request').click();
  await expect(tab.message).toHaveValue('from curl');
  await tab.send();
  await expect(tab.state).toHaveText('completed');

  await test.step('a request goes into a project, and its run gives the command for CI', async () => {
    const project = writeFiles(join(lens.scratch, 'my tests'), { 'notes.txt': '' });
    await lens.answerFolderDialog(project);
    await tab.button('Save').click();
    await dialog.getByRole('button', { name: 'choose a folder' }).click();
    await expect(dialog.getByRole('combobox', { name: 'Save in' })).toHaveText('my tests');
    await named('Smoke');
    expect(readFileSync(join(project, 'Smoke.yml'), 'utf8')).toContain('from curl');
    await tab.button('Search collections').click();
    await page.keyboard.type('Smoke');
    await choose(page, 'my tests', 'Run');
    await expect(page.getByRole('status', { name: 'Run result' })).toHaveText('1 passed');
    await workspace.choose('Export', 'Copy the command for CI');
    await expect
      .poll(() => lens.app.evaluate(({ clipboard }) => clipboard.readText()))
      .toBe(`a2a-lens run '${project}' --junit report.xml`);
  });
});

test('a restart without a keychain loses a typed token, and no other edit', async ({ lens }) => {
  const root = writeFiles(join(lens.home, 'repo'), {
    'collection.yml': `name: Shop\nagent: ${demo.url}\n`,
    'Smoke_ EU-US/folder.yml': 'name: "Smoke: EU/US"\n',
    'Smoke_ EU-US/Tip.yml': sending('tip'),
  });
  let tab = new ComposerPage(lens.page);
  await lens.answerFolderDialog(root);
  await tab.button('Open a folder').click();
  await choose(lens.page, 'Smoke', 'Run');
  await expect(lens.page.getByRole('listbox', { name: 'Results' })).toContainText('Tip Smoke: EU/US');
  await expect(lens.page.getByRole('listbox', { name: 'History' })).toContainText('in a run');
  await choose(lens.page, 'Shop', 'Settings');
  await tab.choose('Requests use', 'A bearer token');
  await lens.page.getByLabel('Token', { exact: true }).fill('tok-4d5e6f7a8b');
  await tab.box('Name of variable 1').fill('city');
  await tab.box('Value of variable 1').fill('Graz');

  const page = await lens.restart();
  const workspace = new Workspace(page);
  tab = new ComposerPage(page);
  await expect(page.getByText('Enter the credential again')).toBeVisible();
  await tab.box('Timeout in seconds').fill('5s');
  await tab.box('Name of header 1').fill('X-Tenant:');
  await expect(page.locator('[aria-invalid=true]')).toHaveCount(2);
  await look(lens, 'marked');
  await tab.box('Timeout in seconds').fill('');
  await tab.button('Remove header 1').click();
  await page.keyboard.press('ControlOrMeta+S');
  await expect(page.getByText('Saved, but with no value for {{token}}.', { exact: true })).toBeVisible();
  expect(readFileSync(join(root, 'collection.yml'), 'utf8')).toContain('token: "{{token}}"\nvariables:\n  city: Graz');

  writeFiles(root, { 'environments/staging.yml': 'token: plain\n' });
  await workspace.tabs.filter({ hasText: 'Smoke: EU/US · Run' }).click();
  await expect(page.getByText('Last run: 1 passed')).toBeVisible();
  await look(lens, 'last-run');
  await tab.button('Run').click();
  await expect(page.getByRole('alert').getByRole('button', { name: 'Secrets…' })).toBeVisible();
  await look(lens, 'run-secret');
  await tab.pick(/^Environment/, 'staging');
  await tab.pick(/^Environment/, 'Edit variables');
  await expect(workspace.tabs.last()).toHaveText('staging · Environment');
  await tab.pick(/^Environment/, 'No environment');
  await workspace.tabs.first().click();
  await tab.button('Open request').click();
  await tab.send();
  await expect(page.getByRole('alert')).toContainText('The secret {{token}} has no value.');
  await tab.pick(/^Environment/, 'staging');
  await look(lens, 'missing-secret');
  await page.getByRole('alert').getByRole('button', { name: 'Secrets…' }).click();
  await expect(page.getByRole('combobox', { name: 'Source of token' })).toHaveText('In memory, until exit');
  await expect(page.getByText('It is not used with staging')).toBeVisible();
  await look(lens, 'replaced-secret');
});
