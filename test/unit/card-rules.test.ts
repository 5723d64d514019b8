import { expect, test } from 'vitest';
import { checkExtendedServing } from '../../shared/card/checks/check-serving';
import type { Header } from '../../shared/protocol/wire';
import { card03, card10, rpcAt, SKILL } from '../support/cards';
import { check, PUBLIC, LOCAL, from, secured, early, MAIN } from './rule-cases/card-cases';

test.each([
  [card10({ skills: undefined, skils: [SKILL] }), 'has no "skills". Did you mean that by "skils"?'],
  [card10({ capabilities: { streming: true } }), 'Did you mean "streaming"?'],
  [card10(rpcAt(MAIN.url, { protocolBinding: 'json-rpc' })), 'Did you mean "JSONRPC"?'],
  [card10(rpcAt(MAIN.url, { protocolBinding: undefined, transport: 'JSONRPC' })), 'Did you mean that by "transport"?'],
  [secured({ securityRequirements: [{ schemes: { Staff: {} } }] }), 'Did you mean "staff"?'],
])('a near miss gives one finding with the name that was meant (%#)', async (card, hint) => {
  expect((await check(card)).findings.map(({ message }) => message)).toEqual([expect.stringContaining(hint)]);
});

test('a repeated mistake is one finding that knows all its places', async () => {
  const { findings } = await check(card10({ defaultInputModes: ['text'], defaultOutputModes: ['text'] }));
  expect(findings).toMatchObject([{ count: 2, pointer: '/defaultInputModes/0', alsoAt: ['/defaultOutputModes/0'] }]);
});

test('a card without a version is at fault only where 0.3 puts it', async () => {
  expect((await check(early)).findings[0]!.level).toBe('warning');
  expect((await check([early, from(LOCAL)])).findings[0]!.level).toBe('error');
});

test.each([
  ['a 1.0 card', card10(), 'yes', 'no'],
  ['a 0.3 card', card03(), 'no', 'yes'],
  ['a card for both', card10(card03()), 'yes', 'yes'],
  ['a 0.2 card', early, 'no', 'partly'],
  ['a card without skills', card10({ skills: undefined }), 'partly', 'no'],
  ['a misspelt binding', card10(rpcAt(MAIN.url, { protocolBinding: 'jsonrpc' })), 'no', 'no'],
  ['a placeholder for a URL', card03({ url: 'TO_DO' }), 'no', 'no'],
])('%s has a verdict for each client', async (_name, card, current, legacy) => {
  expect((await check(card)).clients.map(({ usable }) => usable)).toEqual([current, legacy]);
});

test('a card from before the final 1.0 is told what each client lacks', async () => {
  const card = card10({
    protocolVersion: '1.0',
    securitySchemes: null,
    ...rpcAt(MAIN.url, { protocolVersion: undefined, tenant: '' }),
  });
  const { clients, findings } = await check(card);
  expect(clients).toEqual([
    { version: '1.0', usable: 'no', reason: 'It needs "protocolVersion" on the interface.' },
    { version: '0.3', usable: 'no', reason: 'It needs "url", which the card lacks.' },
  ]);
  expect(findings).toMatchObject([{ rule: 'card/required-field', pointer: '/supportedInterfaces/0/protocolVersion' }]);
});

test('extended-card/no-cache-headers fires only where a cache could keep the reply', () => {
  const fired = (url: string, binding: 'rest' | 'jsonrpc', headers: Header[] = []) => {
    const rules: string[] = [];
    checkExtendedServing({ url, binding, version: '1.0' }, headers, (rule) => rules.push(rule));
    return rules;
  };
  expect(fired(PUBLIC, 'rest')).toEqual(['extended-card/no-cache-headers']);
  expect([
    fired(PUBLIC, 'rest', [['Cache-Control', 'private']]),
    fired(PUBLIC, 'jsonrpc'),
    fired(LOCAL, 'rest'),
  ]).toEqual([[], [], []]);
});
