import { randomBytes } from 'node:crypto';
import type { Request } from 'express';
import { seriousViolations } from '../support/accessibility';
import { ComposerPage } from '../support/composer-page';
import { startSdkAgent, type SdkAgent } from '../support/sdk-agent';
import { expect, test } from '../support/window';

let agent: SdkAgent;
/** The JSON-RPC calls that reached the agent. */
let calls: Request[];
const lastMessage = () => calls.at(-1)!.body.params.message;

test.beforeEach(async () => {
  calls = [];
  const skill = { id: 'hut', name: 'Huts', description: 'Books huts.', tags: ['huts'], examples: ['ask', 'stream'] };
  agent = await startSdkAgent({
    card: { skills: [skill] },
    middleware: [
      (request, _response, next) => {
        if (request.path.endsWith('/jsonrpc')) calls.push(request);
        next();
      },
    ],
  });
});
test.afterEach(() => agent.close());

async function sent(count: number, action: Promise<unknown>): Promise<void> {
  await action;
  await expect.poll(() => calls.length).toBe(count);
}

test('a conversation: a question, its answer after a restart, the same context, a resend and a fresh start', async ({
  lens,
}) => {
  let tab = new ComposerPage(lens.page);
  await tab.connect(agent.url);
  await lens.screenshots('composer-empty');

  await tab.composer.getByRole('button', { name: 'ask', exact: true }).click();
  await expect(tab.message).toHaveValue('ask');
  await sent(1, lens.page.keyboard.press('ControlOrMeta+Enter'));
  expect(calls[0]!.body.method).toBe('SendStreamingMessage');
  await expect(tab.composer.getByRole('group', { name: 'The agent is waiting' })).toContainText('Which night');
  await expect(tab.message).toHaveValue('');
  await lens.page.keyboard.type('Friday');
  await expect(tab.message).toHaveValue('Friday');
  await lens.screenshots('composer-input-required');
  expect(await seriousViolations(lens.page)).toEqual([]);
  const taskId = await tab.taskId();

  tab = new ComposerPage(await lens.restart());
  await expect(tab.message).toHaveValue('Friday');
  await expect(tab.composer).toContainText(`continues task ${taskId.slice(0, 8)}`);
  expect(calls).toHaveLength(1);
  await sent(2, tab.send());
  const { contextId } = lastMessage();
  expect(lastMessage()).toMatchObject({ taskId, contextId: expect.any(String), parts: [{ text: 'Friday' }] });
  await expect(tab.state).toHaveText('completed');
  await expect(tab.recording).toContainText('Which night');
  await expect(tab.message).toHaveValue('ask');

  await expect(tab.composer).toContainText(`Stays in context ${contextId.slice(0, 8)}`);
  await sent(3, tab.send('thanks'));
  const { messageId, ...thanks } = lastMessage();
  expect(thanks).toEqual({ contextId, role: 'ROLE_USER', parts: [{ text: 'thanks' }] });
  await expect(tab.recording).not.toContainText('Which night');
  await expect(tab.state).toHaveText('completed');

  await tab.message.fill('not sent');
  await sent(4, tab.pick(/^Repeat$/, 'Resend with the same messageId'));
  expect(lastMessage()).toEqual({ messageId, ...thanks });
  await sent(5, tab.pick(/^Repeat$/, 'Resend with a new messageId'));
  expect(lastMessage()).toMatchObject(thanks);
  expect(lastMessage().messageId).not.toBe(messageId);

  await tab.button('New conversation').click();
  await sent(6, tab.send('auth'));
  expect(lastMessage().contextId).toBeUndefined();
  await expect(tab.composer).toContainText('The agent needs credentials');
  await lens.screenshots('composer-auth-required');
  await tab.button('Open Auth').click();
  await expect(tab.composer.getByRole('tab', { name: /^Auth/ })).toHaveAttribute('aria-selected', 'true');
  await tab.section('Headers');
  await tab.button('Show the question').click();
  await expect(tab.composer).toContainText('The agent needs credentials');

  await test.step('a line of history carries on in its own context', async () => {
    await lens.page.getByRole('option', { name: /\bask\b/ }).click();
    await expect(tab.composer).toContainText(`Stays in context ${contextId.slice(0, 8)}`);
    await sent(7, tab.send('one more'));
    expect(lastMessage()).toMatchObject({ contextId, parts: [{ text: 'one more' }] });
  });

  await test.step('a recorded request is edited and sent again', async () => {
    await expect(tab.recording).toContainText('one more');
    await tab.recording.getByRole('tab', { name: 'Wire' }).click();
    await tab.button('Edit and resend').click();
    await expect(tab.recording).toContainText('Nothing sent yet');
    await expect(tab.message).toHaveValue('one more');
    await sent(8, tab.send('one less'));
    expect(lastMessage()).toMatchObject({ contextId, parts: [{ text: 'one less' }] });
    expect(lastMessage().messageId).not.toBe(calls[6]!.body.params.message.messageId);
  });
});

test('parts of every kind and the options reach the agent as written', async ({ lens }) => {
  let tab = new ComposerPage(lens.page);
  const text = '  "quoted" $(date) こんにちは\n\tsecond line ';
  const bytes = randomBytes(3_000_000);
  await tab.connect(agent.url);
  await tab.message.fill(text);

  const chooser = lens.page.waitForEvent('filechooser');
  await tab.button('Add file').click();
  await (await chooser).setFiles({ name: 'permit.pdf', mimeType: 'application/pdf', buffer: bytes });
  await expect(tab.composer.getByRole('group', { name: 'Part 2: File' })).toContainText('3.0 MB');
  await tab.button('Add URL').click();
  await lens.page.keyboard.type(`${agent.url}/map.png`);
  await tab.button('Add data').click();
  await tab.box('Data of part 4').fill('{"nights": 2,');
  await tab.send();
  await expect(tab.refusal).toContainText('The data of part 4 is not valid JSON yet.');
  await tab.button('Details of part 3').click();
  await tab.box('Media type').fill('image/png');
  await tab.box('Metadata').fill('{"map": {"scale": 25000}}');
  await lens.screenshots('composer-parts');
  expect(await seriousViolations(lens.page)).toEqual([]);
  await tab.box('Data of part 4').fill('{"id": 9007199254740993, "price": 12.50}');

  await tab.button('Data: move part 4').press('ArrowUp');
  await expect(tab.button('Data: move part 3')).toBeFocused();
  await tab.button('File: move part 2').dragTo(tab.button('Text: move part 1'));
  await tab.message.evaluate((box) => {
    const holding = (name: string) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File(['hi'], name, { type: 'text/plain' }));
      return transfer;
    };
    box.dispatchEvent(new DragEvent('drop', { dataTransfer: holding('dropped.txt'), bubbles: true, cancelable: true }));
    box.dispatchEvent(new ClipboardEvent('paste', { clipboardData: holding('pasted.txt'), bubbles: true }));
  });
  await expect(tab.composer).toContainText('pasted.txt');
  await tab.button('Remove part 3').click();
  await tab.button('Undo').click();

  await tab.section('Options');
  await tab.choose('Mode', 'Wait');
  await tab.box('Accepted media types').pressSequentially('text/plain, image/png');
  await tab.box('History length').fill('0');
  await tab.box('On the request').fill('{"trace": true}');
  await tab.box('Extensions to ask for').fill('urn:example:one');
  await lens.screenshots('composer-options');
  expect(await seriousViolations(lens.page)).toEqual([]);
  await tab.section('Headers');
  await tab.box('Name of header 1').fill('X-Trail');
  await tab.box('Value of header 1').fill('north');
  await lens.screenshots('composer-headers');

  tab = new ComposerPage(await lens.restart());
  await sent(1, tab.send());
  const { body, headers } = calls[0]!;
  const small = (filename: string) => ({ raw: 'aGk=', filename, mediaType: 'text/plain' });
  const [file, ...others] = body.params.message.parts;
  expect(Buffer.from(file.raw, 'base64').equals(bytes)).toBe(true);
  expect(others).toEqual([
    { text },
    { data: { id: expect.any(Number), price: 12.5 } },
    { url: `${agent.url}/map.png`, mediaType: 'image/png', metadata: { map: { scale: 25000 } } },
    ...others.slice(3).map(({ filename }: { filename: string }) => small(filename)),
  ]);
  expect(others).toHaveLength(5);
  expect(body.method).toBe('SendMessage');
  expect(body.params.configuration).toEqual({ acceptedOutputModes: ['text/plain', 'image/png'], historyLength: 0 });
  expect(body.params.metadata).toEqual({ trace: true });
  expect(headers).toMatchObject({ 'x-trail': 'north', 'a2a-extensions': 'urn:example:one' });

  await tab.section('Raw');
  await expect(tab.composer).toContainText(/AttachedFile\/\s*[0-9a-f]{8}/);
  await expect(tab.composer).toContainText('9007199254740993');
  await expect(tab.composer).toContainText('12.50');
});

test('the JSON view keeps in step and converts 0.3, and a raw request is sent as it is', async ({ lens }) => {
  const { page } = lens;
  const tab = new ComposerPage(page);
  await tab.connect(agent.url);
  await tab.message.fill('from the form');
  await tab.section('JSON');
  await expect(tab.composer.locator('.view-lines')).toContainText(/from\sthe\sform/);

  await test.step('validation, hover help and completion come from the schema', async () => {
    await tab.pasteInEditor('{\n"message": {"parts": [{"text": "x"}], "role": "nobody"},\n"configuration": {\n}}');
    await expect(tab.composer.locator('.squiggly-warning').first()).toBeAttached();
    await tab.composer.getByText('"configuration"').hover();
    await expect(page.locator('.monaco-hover:visible')).toContainText(/\w+\s\w+/);
    await page.keyboard.press('ArrowUp');
    await page.keyboard.press('End');
    await page.keyboard.press('Control+Space');
    await expect(page.locator('.suggest-widget')).toContainText('returnImmediately');
    await lens.screenshots('composer-json');
    await page.keyboard.press('Escape');
    await page.keyboard.press('Tab');
    await expect(tab.composer.locator('.monaco-editor:focus-within')).toHaveCount(0);
  });

  await tab.pasteInEditor('{"message": ');
  await tab.section('Message');
  await expect(tab.composer).toContainText('The form cannot show this request');
  await tab.button('Open the JSON').click();
  const message = { kind: 'message', role: 'user', parts: [{ kind: 'text', text: 'older' }] };
  await tab.pasteInEditor(JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'message/send', params: { message } }));
  await tab.button('Convert to 1.0').click();
  await tab.composer.locator('.view-lines').click();
  await sent(1, page.keyboard.press('ControlOrMeta+Enter'));
  expect(calls[0]!.body).toMatchObject({ method: 'SendMessage', params: { message: { parts: [{ text: 'older' }] } } });
  await expect(tab.state).toHaveText('completed');

  await tab.pick(/^Copy as/, 'curl');
  await expect(page.getByText(/^Copied/).first()).toBeVisible();
  expect(await tab.clipboard()).toMatch(/^curl .*older/s);

  await tab.section('Headers');
  await page.getByRole('checkbox', { name: 'Leave out A2A-Version' }).click();
  await sent(2, tab.send());
  expect(calls.map(({ headers }) => headers['a2a-version'])).toEqual(['1.0', undefined]);
  await page.getByRole('checkbox', { name: 'Leave out A2A-Version' }).click();

  await tab.section('Raw');
  await expect(tab.box('Request URL')).toHaveValue(agent.addresses.jsonrpc);
  const wrong = { jsonrpc: '2.0', id: 'mine', method: 'message/send', params: { odd: true } };
  await tab.pasteInEditor(JSON.stringify(wrong));
  await sent(3, tab.send());
  expect(calls[2]!.body).toEqual(wrong);
  await expect(tab.recording).toContainText('MethodNotFound');
  await lens.screenshots('composer-raw');
  expect(await seriousViolations(lens.page)).toEqual([]);
  await tab.pasteInEditor('{"not JSON');
  await tab.send();
  await expect(tab.recording).toContainText(/ParseError|-32700/);

  await tab.pick(/^Repeat$/, 'Edit the last request in a new tab');
  await tab.section('Raw');
  await expect(tab.composer.locator('.view-lines')).toContainText(/\{"not\sJSON/);
  await tab.button('Discard edits').click();
  await expect(tab.composer).not.toContainText('Edited by hand');
});
