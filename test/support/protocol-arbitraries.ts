import * as fc from 'fast-check';
import type { Operation } from '../../shared/protocol/wire';

export const SEEDED = { seed: 20_270_102, numRuns: 150 };

const text = fc.string({ unit: 'binary', maxLength: 12 });
const word = fc.string({ unit: 'binary', minLength: 1, maxLength: 8 });
const id = fc
  .oneof(word, fc.constantFrom('a/b', 'x:cancel', '50%', 'a b+c', '?#&='))
  .filter((each) => !/^\.\.?$/.test(each));
const plain = (value: unknown) => JSON.parse(JSON.stringify(value));
const value = fc.jsonValue({ maxDepth: 3 }).map(plain);
const struct = fc.dictionary(fc.oneof(text, fc.constant('__proto__')), value, { maxKeys: 3 }).map(plain);
const words = fc.array(word, { minLength: 1, maxLength: 3 });
const count = fc.integer({ min: 1, max: 100 });
const time = fc.integer({ min: 0, max: 4e9 }).map((seconds) => new Date(seconds * 1000 + 120).toISOString());

function object(required: Record<string, fc.Arbitrary<unknown>>, optional: Record<string, fc.Arbitrary<unknown>> = {}) {
  return fc.record(
    { ...required, ...optional },
    { requiredKeys: Object.keys(required), noNullPrototype: true },
  ) as fc.Arbitrary<any>;
}

// Each value below can be said in every dialect.
const file = { mediaType: fc.constant('text/csv'), filename: word, metadata: struct };
const part = fc.oneof(
  object({ text }, { metadata: struct }),
  object({ raw: fc.uint8Array({ maxLength: 40 }).map((bytes) => Buffer.from(bytes).toString('base64')) }, file),
  object({ url: word }, file),
  object({ data: value }, { metadata: struct.filter((each) => Object.keys(each).length > 0) }),
);
const parts = fc.array(part, { minLength: 1, maxLength: 3 });
const message = object(
  { messageId: word, role: fc.constantFrom('ROLE_USER', 'ROLE_AGENT'), parts },
  { contextId: word, taskId: word, metadata: struct, extensions: words },
);
const STATES = [
  'SUBMITTED',
  'WORKING',
  'COMPLETED',
  'FAILED',
  'CANCELED',
  'INPUT_REQUIRED',
  'REJECTED',
  'AUTH_REQUIRED',
];
const state = fc.constantFrom(...STATES.map((name) => `TASK_STATE_${name}`));
const status = object({ state }, { message, timestamp: time });
const artifact = object({ artifactId: word, parts }, { name: word, description: word, metadata: struct });
const some = (item: fc.Arbitrary<unknown>) => fc.array(item, { minLength: 1, maxLength: 2 });
const yes = fc.constant(true);

export const payload = fc.oneof(
  object({ message }),
  object({
    task: object({ id: word, contextId: word, status }, { artifacts: some(artifact), history: some(message) }),
  }),
  object({ statusUpdate: object({ taskId: word, contextId: word, status }, { metadata: struct }) }),
  object({ artifactUpdate: object({ taskId: word, contextId: word, artifact }, { append: yes, lastChunk: yes }) }),
);

const url = fc.constant('https://hooks.test/in');
const secrets = { token: word, authentication: object({ scheme: word }, { credentials: word }) };
const configuration = object(
  {},
  {
    acceptedOutputModes: words,
    historyLength: count,
    returnImmediately: yes,
    taskPushNotificationConfig: object({ url }, secrets),
  },
).filter((each) => Object.keys(each).length > 0);
const send = object({ message }, { configuration, metadata: struct });

export const PARAMS: Record<Operation, fc.Arbitrary<any>> = {
  SendMessage: send,
  SendStreamingMessage: send,
  GetTask: object({ id }, { historyLength: count }),
  ListTasks: object(
    {},
    {
      contextId: id,
      status: state,
      pageSize: count,
      pageToken: id,
      statusTimestampAfter: time,
      includeArtifacts: fc.boolean(),
    },
  ),
  CancelTask: object({ id }),
  SubscribeToTask: object({ id }),
  CreateTaskPushNotificationConfig: object({ taskId: id, id, url }, secrets),
  GetTaskPushNotificationConfig: object({ taskId: id, id }),
  ListTaskPushNotificationConfigs: object({ taskId: id }),
  DeleteTaskPushNotificationConfig: object({ taskId: id, id }),
  GetExtendedAgentCard: object({}),
};

/** `sample` with one member, at any depth, removed or replaced by other JSON. */
export function damaged(sample: fc.Arbitrary<unknown>): fc.Arbitrary<any> {
  return fc
    .tuple(sample, fc.nat(), fc.option(fc.oneof(value, fc.constant({ toString: 1 })), { nil: undefined }))
    .map(([original, pick, replacement]) => {
      const copy = plain(original);
      const places = (holder: any): [any, string][] =>
        typeof holder === 'object' && holder
          ? Object.keys(holder).flatMap((key) => [[holder, key] as [any, string], ...places(holder[key])])
          : [];
      const all = places(copy);
      const [holder, key] = all[pick % all.length] ?? [{}, ''];
      holder[key] = replacement;
      return plain(copy);
    });
}
