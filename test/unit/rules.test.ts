import { describe, expect, test } from 'vitest';
import { RULES } from '../../shared/rules/catalogue';
import { card10, rpcAt } from '../support/cards';
import { agentMessage, chunk, IDS, status, task } from '../support/payloads';
import { CARD_CASES, check } from './rule-cases/card-cases';
import { EXCHANGE_CASES } from './rule-cases/exchange-cases';
import { read, REPLY_CASES } from './rule-cases/reply-cases';
import { SIGNATURE_CASES } from './rule-cases/signature-cases';
import { legacy, s, sent, TRAFFIC_CASES } from './rule-cases/traffic-cases';

describe.each(Object.entries({ ...TRAFFIC_CASES, ...EXCHANGE_CASES }))('%s', (rule, record) => {
  test('fires, and alone', () => expect(record(true).rules).toEqual([rule]));
  test('stays quiet', () => expect(record(false).rules).toEqual([]));
});

describe.each(Object.entries(SIGNATURE_CASES))('%s', (rule, check) => {
  test('fires, and alone', async () => expect(await check(true)).toEqual([rule]));
  test('stays quiet', async () => expect(await check(false)).toEqual([]));
});

describe.each(CARD_CASES)('%s at "%s"', (rule, pointer, faulty, faultless) => {
  test('fires, and alone', async () =>
    expect((await check(faulty)).findings).toMatchObject([{ rule, pointer, count: 1 }]));
  test('stays quiet', async () => expect((await check(faultless)).findings).toEqual([]));
});

describe.each(REPLY_CASES.map((row) => [row[0], row[1], row] as const))('%s at "%s"', (rule, pointer, row) => {
  const [, , wrong, right, call] = row;
  test('fires, and alone', () => expect(read(wrong, call).found).toMatchObject([{ rule, pointer }]));
  test('stays quiet', () => expect(read(right, call).found).toEqual([]));
});

test('every passive rule has a case in which it fires and one in which it stays quiet', () => {
  const tested = [
    ...Object.keys({ ...TRAFFIC_CASES, ...EXCHANGE_CASES, ...SIGNATURE_CASES }),
    ...[...CARD_CASES, ...REPLY_CASES].map(([rule]) => rule),
    // It takes a server, so both cases are in integration/doctor.test.ts.
    'card/unavailable',
  ];
  const untested = Object.entries(RULES).filter(([id, { mode }]) => mode === 'passive' && !tested.includes(id));
  expect(untested.map(([id]) => id)).toEqual([]);
});

test('a level is lowered where the text does not bear out an error', async () => {
  const levels = (script: ReturnType<typeof s>) =>
    script.json.findings.map(({ rule, level }: any) => `${rule} ${level}`);
  const opened = (message: object) =>
    s().call('SendStreamingMessage', sent(message)).events(chunk('a'), status('completed')).close();
  expect(levels(opened({}))).toEqual(['stream/first-event error']);
  expect(levels(opened({ taskId: IDS.taskId }))).toEqual(['stream/first-event warning']);

  const lateStatus = (final: boolean) =>
    s()
      .call('SendStreamingMessage', { version: '0.3' })
      .events(legacy.task('working'), legacy.status('completed', final), legacy.status('completed', true))
      .close();
  expect(levels(lateStatus(true))).toEqual(['stream/event-after-terminal error']);
  expect(levels(lateStatus(false))).toEqual(['stream/event-after-terminal warning']);

  const cleartext = async (host: string) => (await check(card10(rpcAt(`http://${host}/a2a`)))).findings[0]!.level;
  expect([await cleartext('tides.example'), await cleartext('tides:8000')]).toEqual(['error', 'warning']);
});

test('a stream that ends inside an event is one finding, and a 404 for a named task blames no interface', () => {
  expect(s().call().events(task('working')).raw('data: {"jsonrpc"').close().rules).toEqual(['stream/bad-event']);
  const notFound = (message: object) =>
    s(card10(rpcAt('http://127.0.0.1:1/a2a', { protocolBinding: 'HTTP+JSON' })))
      .call('SendMessage', { binding: 'rest', status: 404, cardPointer: '/url', ...sent(message) })
      .close().rules;
  expect([notFound({}), notFound({ taskId: 'gone' })]).toEqual([['card/interface-mismatch'], []]);
});

test('a thousand equal faults are one finding', () => {
  const said = Array.from({ length: 1000 }, () => ({ message: agentMessage('a') }));
  const { findings } = s().stream(task('working'), ...said, chunk('a'), status('completed')).json;
  expect(findings).toMatchObject([{ rule: 'stream/message-in-task-stream', count: 1000 }]);
});
