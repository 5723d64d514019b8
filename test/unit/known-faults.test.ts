import { describe, expect, test } from 'vitest';
import { dialectOf, PAYLOADS } from '../../shared/protocol/dialects';
import { ROUTES } from '../../shared/protocol/operations';
import { encodeProtobuf } from '../../shared/protocol/protobuf/encode-protobuf';
import { shapeOf } from '../../shared/protocol/schema/shapes';
import { BINDINGS, VERSIONS, type Dialect, type Operation } from '../../shared/protocol/wire';
import { overviewOf } from '../../shared/views/summary';
import { agentMessage, appended, artifact, artifactTexts, chunk, status, task } from '../support/payloads';
import { Script } from '../support/script';

// Faults that users of A2A agents have met, on every binding and version. Those in cards are in card-rules.test.ts and
// card-signatures.test.ts, and those in addresses, versions and dialects are in the doctor's tests.

/** A 1.0 payload as a 0.3 agent would write it. */
function inDialect(payload: any, dialect: Dialect): any {
  if (dialect === '1.0') return payload;
  const tagged = dialect === '0.3-jsonrpc';
  const word = (name: string) =>
    name
      .replace(/^(TASK_STATE|ROLE)_/, '')
      .toLowerCase()
      .replace('_', '-');
  const converted = JSON.parse(JSON.stringify(payload), (key, value) => {
    if (key === 'statusUpdate') return { ...value, final: /completed|required/i.test(value.status.state) };
    if (value?.messageId)
      return tagged ? { kind: 'message', ...value } : { ...value, parts: undefined, content: value.parts };
    if (!tagged) return value;
    return key === 'state' || key === 'role'
      ? word(value)
      : value?.text === undefined
        ? value
        : { kind: 'text', ...value };
  });
  const { key, kind } = PAYLOADS.find((type) => converted[type.key])!;
  return JSON.parse(JSON.stringify(tagged ? { kind, ...converted[key] } : converted));
}

describe.each(VERSIONS.flatMap((version) => BINDINGS.map((binding) => [binding, version] as const)))(
  'on %s %s',
  (binding, version) => {
    const dialect = dialectOf(binding, version);
    const http = binding !== 'grpc';

    function call(script: Script, operation: Operation, options = {}) {
      const exchange = script.fold.exchanges.length;
      const reply = script.call(operation, { binding, version, ...options });
      const streaming = operation === 'SendStreamingMessage';
      const shape = shapeOf(dialectOf('grpc', version), ROUTES[version][operation]!.response);
      const send = (...payloads: object[]) => {
        for (const whole of payloads.map((payload) => inDialect(payload, dialect))) {
          const json = operation === 'GetTask' ? (whole.task ?? whole) : whole;
          if (!http) script.add('message', exchange, undefined, encodeProtobuf(json, shape));
          else if (streaming) reply.events(json);
          else reply.result(json);
        }
        return { send, close, raw: reply.raw };
      };
      const close = (by = 'peer') => {
        if (!http && by === 'peer') script.add('trailers', exchange, { headers: [['grpc-status', '0']] });
        return script.fold.exchanges[exchange]!.open ? reply.close(by) : script;
      };
      return { send };
    }
    const open = (script = new Script()) => call(script, 'SendStreamingMessage');
    const stream = (...payloads: object[]) =>
      open()
        .send(...payloads)
        .close();
    const fetch = (script: Script, payload: object) => call(script, 'GetTask').send(payload).close();
    const answers = (script: Script) => script.fold.conversation.turns.filter(({ role }) => role === 'agent');

    test('every payload is labelled with its dialect, the request too', () => {
      const script = stream(task('working'), chunk('High water at six'), status('completed'));
      const labelled = script.rows.filter(({ kind }) => kind !== 'response' && kind !== 'close');
      expect(labelled.map(({ event }) => script.views.event(event, false).dialect)).toEqual(Array(4).fill(dialect));
      expect(script.rules).toEqual([]);
    });

    test('a Message after the Task is flagged, and kept with all that follows', () => {
      const script = stream(task('working'), { message: agentMessage('Ebb at noon') }, chunk('a'), status('completed'));
      const level = version === '1.0' ? 'error' : 'warning';
      expect(script.json.findings).toMatchObject([{ rule: 'stream/message-in-task-stream', level }]);
      expect(script.rows.find((row) => row.finding)).toMatchObject({ kind: 'message', title: 'Ebb at noon' });
      expect(script.fold.task!.state).toBe('completed');
    });

    test('a stream that closes while the task works says how, but not one that closes at a question', () => {
      const script = stream(task('working'), chunk('First of three'));
      const how = http ? 'a clean end of body' : 'status OK';
      expect(script.fold.problem).toMatchObject({
        kind: 'closed-early',
        message: expect.stringMatching(`still working, with ${how}`),
      });
      expect([script.rules, artifactTexts(script.json)]).toEqual([['stream/closed-early'], ['First of three']]);
      for (const state of ['input-required', 'auth-required']) {
        const waiting = stream(task('working'), status(state, 'Which harbour is it?'));
        expect([waiting.fold.problem, waiting.rules]).toEqual([undefined, []]);
      }
    });

    test('chunks appended to nothing are orphans in the ledger, which GetTask shows to be lost', () => {
      const script = stream(
        task('working'),
        appended('Low ', {}, 'one'),
        appended('tide', { lastChunk: true }, 'two'),
        status('completed'),
      );
      fetch(script, task('completed'));
      expect(script.views.artifacts(0, 9).items).toMatchObject(Array(2).fill({ orphanChunks: 1, snapshot: 'missing' }));
      expect(script.json.findings).toMatchObject([{ rule: 'artifact/append-unknown', level: 'warning', count: 2 }]);
    });

    test('a task that stays working after a hang-up, with its answer stored, is called stuck', () => {
      const script = open()
        .send(task('working'), chunk('Table ready', { lastChunk: true }))
        .close('user');
      script.time += 15_000;
      fetch(script, task('working', { artifacts: [artifact('Table ready')] }));
      expect(script.rows.map(({ kind, source }) => `${source} ${kind}`)).toEqual(
        expect.arrayContaining(['stream close', 'call task']),
      );
      expect(script.json.findings).toMatchObject([
        { rule: 'task/stalled', message: expect.stringMatching(/stayed working for 15/) },
      ]);
    });

    test('tokens sent as statuses are one row with their text joined, and earn a hint', () => {
      const script = stream(
        task('working'),
        status('working', 'Neap '),
        status('working', 'tide'),
        status('completed'),
      );
      expect(script.rows.filter(({ count }) => count > 1)).toMatchObject([
        { count: 2, title: expect.stringContaining('Neap tide') },
      ]);
      expect(answers(script)).toHaveLength(1);
      expect(script.json.findings).toMatchObject([{ rule: 'task/output-not-artifact', level: 'info' }]);
    });

    test('a notification without a Content-Type is applied, and flagged', () => {
      const script = call(new Script(), 'SendStreamingMessage', { registers: 'hook' })
        .send(task('working'))
        .close('user');
      script.push(inDialect(task('completed'), dialectOf('jsonrpc', version)), { headers: [] });
      expect([script.fold.task!.state, script.rules]).toEqual(['completed', ['push/content-type']]);
    });

    test('a notification that ignores the configured credentials says what was expected and what came', () => {
      const script = call(new Script(), 'SendStreamingMessage', { registers: 'hook' })
        .send(task('working'))
        .close('user');
      const headers = [['content-type', 'application/json']];
      script.push(inDialect(task('completed'), dialectOf('jsonrpc', version)), {
        headers,
        verdict: { authorization: 'missing' },
      });
      const message =
        'The config asked for a token and Bearer credentials; the token matches and Authorization is missing.';
      expect(script.json.findings).toMatchObject([{ rule: expect.stringContaining('push/auth-missing'), message }]);
    });

    if (!http) return;

    test('JSON served as text is read, and its header flagged', () => {
      const options = { responseHeaders: [['content-type', 'text/plain; charset=utf-8']] };
      const script = call(new Script(), 'SendMessage', options).send(task('completed')).close();
      expect(script.fold.task!.state).toBe('completed');
      expect(script.json.findings).toMatchObject([{ message: expect.stringContaining('sent as text/plain') }]);
    });

    test('a keep-alive comment is a tick that ends the silence, with a note and no finding', () => {
      const script = new Script();
      const reply = open(script).send(task('working'));
      script.time += 5000;
      reply.raw(': tick\n\n');
      script.time += 5000;
      reply.send(status('completed')).close();
      const { ticks, longestGap } = overviewOf(script.fold, false);
      expect([script.rules, ticks.filter((tick) => tick.heartbeats).length, longestGap]).toEqual([[], 1, 5001]);
      expect(script.rows.find(({ kind }) => kind === 'heartbeat')!.detail).toMatch(
        /legal, but has broken some clients/,
      );
    });
  },
);

test.each(VERSIONS)("a framework's 400 to a JSON-RPC %s call is marked as no envelope", (version) => {
  const script = new Script().call('SendMessage', { version, status: 400 }).raw('{"detail":"Streams only"}').close();
  expect([script.rules, script.json.error.message]).toEqual([['jsonrpc/bad-envelope'], 'Streams only']);
});
