import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { toBytes } from '../../shared/bytes';
import { diagnoseCall } from '../../shared/doctor/diagnose-call';
import { evidenceOf } from '../../shared/doctor/evidence';
import { encodeRequest } from '../../shared/protocol/encode-request';
import { BINDINGS, OPERATIONS, VERSIONS } from '../../shared/protocol/wire';
import { overviewOf, searchTextOf } from '../../shared/views/summary';
import { transcriptOf } from '../../shared/views/transcript';
import { agentMessage, appended, artifact, chunk, status, task } from '../support/payloads';
import { Script } from '../support/script';

const RUNS = Number(process.env.FUZZ_RUNS ?? 600);
const PARTS = [
  { text: 'a' },
  { raw: 'AAEC', mediaType: 'image/png', filename: 'a.png' },
  { url: 'http://x/' },
  { data: { a: 1 } },
];
const WHOLE = task('completed', { artifacts: [artifact(PARTS)], history: [agentMessage('a'), agentMessage('b')] });
const REPLIES = [
  WHOLE,
  WHOLE.task,
  task('working'),
  chunk(PARTS),
  appended(PARTS, { lastChunk: true }),
  { message: agentMessage('a') },
  status('input-required', 'Which?', { timestamp: '2026-01-01T00:00:00Z' }),
  { tasks: [WHOLE.task], nextPageToken: '', pageSize: 1, totalSize: 1 },
  {
    kind: 'task',
    id: 't',
    status: { state: 'working' },
    artifacts: [{ parts: [{ kind: 'file', file: { bytes: 'AA==' } }] }],
  },
  { error: { code: -32001, message: 'Gone', data: [{ '@type': 'x', reason: 'TASK_NOT_FOUND' }] } },
];
const PARAMS = {
  id: 'task-1',
  taskId: 'task-1',
  contextId: 'context-1',
  url: 'https://hook.example/',
  historyLength: 1,
  message: agentMessage('a', { parts: PARTS }),
  configuration: {
    acceptedOutputModes: ['text/plain'],
    historyLength: 1,
    taskPushNotificationConfig: { url: 'https://hook.example/' },
  },
};

/** Valid JSON with some of its members replaced by anything at all. */
function bent(samples: unknown[]) {
  const odd = fc.oneof(
    fc.constantFrom(null, 0, '', [], {}, [null], true, { toString: 1 }),
    fc.jsonValue({ maxDepth: 2 }),
  );
  return fc
    .tuple(fc.constantFrom(...samples), fc.array(fc.tuple(fc.nat(45), odd), { maxLength: 3 }))
    .map(([sample, changes]) => {
      const replaced = new Map(changes);
      let position = 0;
      return JSON.parse(
        JSON.stringify(sample, (_key, value) =>
          replaced.has(++position) && position > 1 ? structuredClone(replaced.get(position)) : value,
        ),
      );
    });
}

const exchange = fc.record({
  operation: fc.constantFrom(...OPERATIONS, 'SendStreamingMessage', 'SendStreamingMessage', 'SendMessage'),
  binding: fc.constantFrom(...BINDINGS),
  version: fc.constantFrom(...VERSIONS),
  status: fc.constantFrom(200, 200, 200, 400),
  params: bent([PARAMS]),
  replies: fc.array(bent(REPLIES), { maxLength: 5 }),
  noise: fc.uint8Array({ maxLength: 40 }),
  pushed: fc.boolean(),
});

test(
  'no request and no reply, however bent, makes the fold, a view or the doctor throw',
  { timeout: RUNS * 100 },
  async () => {
    await fc.assert(
      fc.property(fc.array(exchange, { minLength: 1, maxLength: 3 }), (exchanges) => {
        const script = new Script({ name: 'Fuzzed', capabilities: {}, url: 'http://127.0.0.1:1' });
        for (const { operation, binding, version, status: code, params, replies, noise, pushed } of exchanges) {
          const index = script.fold.exchanges.length;
          const { body, ...request } = encodeRequest(
            { url: 'http://127.0.0.1:1', binding, version },
            'SendMessage',
            { message: agentMessage('a') },
            { requestId: 1 },
          );
          const json = binding === 'rest' ? params : { jsonrpc: '2.0', id: 1, method: operation, params };
          const sent = binding === 'grpc' ? body : toBytes(JSON.stringify(json));
          script.add(
            'request',
            index,
            { ...request, source: 'call', binding, version, operation, registers: 'hook' },
            sent,
          );
          const streams = replies.length > 1;
          script.add('head', index, {
            status: code,
            headers: [['content-type', streams ? 'text/event-stream' : 'application/json']],
          });
          for (const result of replies) {
            const text = JSON.stringify(
              binding === 'rest' || result.error ? result : { jsonrpc: '2.0', id: 1, result },
            );
            if (pushed) script.push(result);
            if (binding === 'grpc') script.add('message', index, undefined, noise);
            else script.add('chunk', index, undefined, streams ? `data: ${text}\n\n` : text);
          }
          if (streams && binding !== 'grpc') script.add('chunk', index, undefined, noise);
          script.add('close', index, { by: 'peer' });
        }

        const { fold, views } = script;
        const { summary } = overviewOf(fold, false);
        const details = fold.timeline.events.flatMap(({ index }) => [
          views.event(index, true),
          views.event(index, false),
        ]);
        const contents = [
          ...details.flatMap(({ contents: own, json, raw }) => [...own, json, raw]),
          ...fold.timeline.events.map((event) => views.contents.taskAt(event)),
          ...views.artifacts(0, 100).items.flatMap((view) => view.contents),
          ...fold.conversation.turns.flatMap((_turn, i) => views.turn(i).contents),
        ].filter((content) => content !== undefined);
        expect(contents.map(({ ref, size }) => views.contents.read(ref, 0, size + 1).length)).toEqual(
          contents.map(({ size }) => size),
        );
        const evidence = evidenceOf(fold, (each) => script.read(views.contents.ofResponseBody(each)));
        const words = [
          ...details.flatMap(({ row }) => [row.title, row.detail]),
          searchTextOf(fold, summary),
          summary.title,
          (evidence && diagnoseCall(evidence)?.observed) ?? '',
        ];
        expect(words.filter((word) => typeof word !== 'string')).toEqual([]);
        expect(transcriptOf(fold, 0).next).toBe(fold.timeline.events.length);
        expect(views.rowList({ search: 'a' }).page([], 0, 100).total).toBeLessThanOrEqual(script.rows.length);
        expect([summary.status, script.json.findings.length]).toEqual(['done', script.rules.length]);
      }),
      { seed: Number(process.env.FUZZ_SEED ?? 5), numRuns: RUNS },
    );
  },
);
