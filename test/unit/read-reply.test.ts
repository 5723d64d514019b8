import { describe, expect, test } from 'vitest';
import { stringifyJson } from '../../shared/json/json';
import { encodeErrorReply } from '../../shared/protocol/encode-error-reply';
import { ERROR_TYPES } from '../../shared/protocol/errors';
import { createReplyReader, readPush, replyJson, type ReplyContext } from '../../shared/protocol/read-reply';
import { BINDINGS, VERSIONS, type Header } from '../../shared/protocol/wire';
import { ruleOf } from '../../shared/rules/catalogue';
import type { Report } from '../../shared/rules/finding';

function collect() {
  const found: { rule: string; message: string; pointer?: string }[] = [];
  const report: Report = (rule, message, pointer) => void (ruleOf(rule), found.push({ rule, message, pointer }));
  return { found, report, rules: () => found.map(({ rule }) => rule) };
}

function open(call: Partial<ReplyContext>) {
  const findings = collect();
  const context = {
    binding: 'rest',
    version: '1.0',
    operation: 'SendStreamingMessage',
    requestId: 1,
    ...call,
  } as const;
  return { ...findings, reader: createReplyReader(context, findings.report) };
}

function read(body: unknown, call: Partial<ReplyContext> = {}) {
  const { reader, ...findings } = open(call);
  const reply = reader.read(typeof body === 'string' || body instanceof Uint8Array ? body : JSON.stringify(body));
  return { reply, ...findings };
}

const RPC = { binding: 'jsonrpc' } as const;
const OLD_RPC = { binding: 'jsonrpc', version: '0.3' } as const;
const OLD_REST = { version: '0.3' } as const;
const ids = { taskId: 'tide-1', contextId: 'harbour' };
const rpc = (result: unknown, more = {}) => ({ jsonrpc: '2.0', id: 1, result, ...more });
const task = (more = {}) => ({ id: 'tide-1', contextId: 'harbour', status: { state: 'TASK_STATE_WORKING' }, ...more });
const oldTask = (more = {}) => task({ kind: 'task', status: { state: 'working' }, ...more });
const status = (members: object, more = {}) => ({
  statusUpdate: { ...ids, status: { state: 'TASK_STATE_WORKING', ...members }, ...more },
});
const chunk = (...parts: unknown[]) => ({ artifactUpdate: { ...ids, artifact: { artifactId: 'table', parts } } });
const message = (more = {}) => ({ messageId: 'm', role: 'ROLE_AGENT', parts: [{ text: 'ebb' }], ...more });
const page = { tasks: [], nextPageToken: '', pageSize: 50, totalSize: 0 };
const nested = (levels: number) => JSON.parse('['.repeat(levels) + ']'.repeat(levels));
const PNG = Buffer.from(Array.from({ length: 90 }, (_, index) => index * 37)).toString('base64');
const png = (fileWithBytes: string) => chunk({ file: { fileWithBytes, mimeType: 'image/png' } });
const accepting = (...acceptedOutputModes: string[]) => ({ params: { configuration: { acceptedOutputModes } } });
const withFile = { ...OLD_REST, params: { message: message({ parts: [{ raw: 'AAEC' }] }) } };
const kept = (fileWithBytes: string) => ({
  task: task({ history: [message({ parts: undefined, content: [{ file: { fileWithBytes } }] })] }),
});
const hook = { taskId: 'tide-1', url: 'https://hooks.test' };

// Each row: the rule, its pointer, a reply that breaks it, a close one that does not, and the call.
const CASES: [string, string | undefined, unknown, unknown, Partial<ReplyContext>?][] = [
  [
    'data/invalid-encoding',
    '',
    '<!DOCTYPE html><title>Sign in</title>',
    { task: task() },
    { operation: 'SendMessage' },
  ],
  ['data/invalid-encoding', '', `\uFEFF${JSON.stringify(status({}))}`, status({})],
  [
    'data/invalid-encoding',
    '',
    Buffer.from(JSON.stringify(chunk({ text: 'é' })), 'latin1'),
    Buffer.from(JSON.stringify(chunk({ text: 'é' }))),
  ],
  ['data/too-deep', '', chunk({ data: nested(300) }), chunk({ data: nested(200) })],
  ['data/required-field', '/task/status', { task: task({ status: null }) }, { task: task({ contextId: null }) }],
  ['data/required-field', '/task/id', { task: task({ id: '' }) }, { task: task({ contextId: '' }) }],
  ['data/required-field', '/result/contextId', rpc(oldTask({ contextId: undefined })), rpc(oldTask()), OLD_RPC],
  [
    'data/required-field',
    '/message/id',
    { message: message({ messageId: undefined, id: 'm' }) },
    { message: message() },
  ],
  [
    'data/wrong-type',
    '/task/metadata',
    { task: task({ metadata: [] }) },
    { task: task({ metadata: { snake_case: [] } }) },
  ],
  [
    'data/wrong-type',
    '/artifactUpdate/artifact/parts/1',
    chunk({ text: '' }, 'flood'),
    chunk({ text: '' }, { data: null }),
  ],
  ['data/wrong-type', '', { task: task() }, task(), { operation: 'GetTask' }],
  ['data/wrong-type', '/pageSize', { ...page, pageSize: 1.5 }, { ...page, pageSize: '50' }, { operation: 'ListTasks' }],
  [
    'data/not-camel-case',
    '/statusUpdate/task_id',
    { statusUpdate: { task_id: 't', context_id: 'c', status: task().status } },
    status({}),
  ],
  [
    'data/bad-enum',
    '/statusUpdate/status/state',
    status({ state: 'completed' }),
    status({ state: 'TASK_STATE_COMPLETED' }),
  ],
  ['data/bad-enum', '/statusUpdate/status/state', status({ state: 3 }), status({ state: 'TASK_STATE_UNSPECIFIED' })],
  [
    'data/bad-enum',
    '/statusUpdate/status/state',
    status({ state: 'TASK_STATE_CANCELED' }),
    status({ state: 'TASK_STATE_CANCELLED' }),
    OLD_REST,
  ],
  [
    'data/timestamp-format',
    '/statusUpdate/status/timestamp',
    status({ timestamp: '2026-05-01T08:00:00' }),
    status({ timestamp: '2026-05-01T08:00:00Z' }),
  ],
  [
    'data/timestamp-format',
    '/statusUpdate/status/timestamp',
    status({ timestamp: '2026-05-01T08:00:00+00:00' }),
    status({ timestamp: '2026-05-01T08:00:00.123456Z' }),
  ],
  [
    'data/timestamp-format',
    '/result/status/timestamp',
    ...(['1 May', '2026-05-01T08:00:00.123456'].map((timestamp) =>
      rpc(oldTask({ status: { state: 'working', timestamp } })),
    ) as [unknown, unknown]),
    OLD_RPC,
  ],
  [
    'data/kind-missing',
    '/result/history/0/parts/0/kind',
    rpc(oldTask({ kind: undefined, history: [message({ role: 'user' })] })),
    rpc(oldTask()),
    OLD_RPC,
  ],
  [
    'data/legacy-member',
    '/statusUpdate/kind',
    status({}, { kind: 'status-update', final: false }),
    status({}, { metadata: { kind: 'x' } }),
  ],
  ['data/unknown-field', '/task/createdAt', { task: task({ createdAt: 'noon' }) }, { task: task(), message: null }],
  [
    'part/content-count',
    '/artifactUpdate/artifact/parts/0',
    chunk({ text: 'a', url: 'b' }),
    chunk({ text: 'a', url: null }),
  ],
  ['part/content-count', '/artifactUpdate/artifact/parts/0', chunk({ mediaType: 'text/plain' }), chunk({ raw: '' })],
  [
    'part/bad-base64',
    '/artifactUpdate/artifact/parts/0/raw',
    chunk({ raw: 'data:image/png;base64,AAAA' }),
    chunk({ raw: '-_8' }),
  ],
  [
    'part/bad-base64',
    '/artifactUpdate/artifact/parts/0/raw',
    chunk({ raw: 'AA==AAAA' }),
    chunk({ raw: 'AAAA\nAA==\n' }),
  ],
  ['part/double-base64', '/artifactUpdate/artifact/parts/0', png(btoa(PNG)), png(PNG), OLD_REST],
  ['part/file-bytes-lost', '/task/history/0/content/0', kept(''), kept('AAEC'), withFile],
  [
    'part/file-bytes-lost',
    undefined,
    { code: -32602, message: 'bad base64' },
    { code: -32602, message: 'bad role' },
    withFile,
  ],
  ['part/empty-list', '/artifactUpdate/artifact/parts', chunk(), { task: task({ artifacts: [] }) }],
  [
    'part/unaccepted-output',
    '/artifactUpdate/artifact/parts/0',
    chunk({ url: 'u', mediaType: 'image/png' }),
    chunk({ text: '', mediaType: 'Text/CSV; header=present' }),
    accepting('text/*'),
  ],
  ['jsonrpc/bad-envelope', '/jsonrpc', rpc(status({}), { jsonrpc: 2 }), rpc(status({})), RPC],
  ['jsonrpc/bad-envelope', '', rpc(undefined), rpc(null), { ...RPC, operation: 'DeleteTaskPushNotificationConfig' }],
  ['jsonrpc/bad-envelope', '', { task: task() }, rpc({ task: task() }), { ...RPC, operation: 'SendMessage' }],
  [
    'jsonrpc/id-mismatch',
    '/id',
    rpc(status({}), { id: '1' }),
    { jsonrpc: '2.0', id: null, error: { code: -32700, message: 'bad' } },
    RPC,
  ],
  ['send/result-shape', '', task(), { message: message() }, { operation: 'SendMessage' }],
  ['send/result-shape', '', status({}), { task: task() }, { operation: 'SendMessage' }],
  ['cancel/result-shape', '', { ok: true }, task(), { operation: 'CancelTask' }],
  ['stream/bad-event', '', '{"task": {"id"', { task: task() }],
  ['stream/bad-event', '', { task: task(), message: message() }, { message: message() }],
  ['stream/bad-event', '', { taskStatusUpdate: status({}).statusUpdate }, status({})],
  ['stream/bad-event', '', status({}), rpc(status({})), RPC],
  [
    'version/wrong-dialect',
    '/result',
    rpc(oldTask({ history: [message({ kind: 'message', role: 'user', parts: [{ kind: 'text', text: '' }] })] })),
    rpc({ task: task() }),
    RPC,
  ],
  ['version/wrong-dialect', '/result', rpc({ task: task({ history: [message()] }) }), rpc(oldTask()), OLD_RPC],
  [
    'version/wrong-dialect',
    '',
    { message: message() },
    { msg: { message_id: 'm', role: 'ROLE_AGENT', content: [{ text: '' }] } },
    OLD_REST,
  ],
  ['list/response-field', '/nextPageToken', { tasks: [task()], pageSize: 1 }, page, { operation: 'ListTasks' }],
  ['push/create-result', '', hook, { ...hook, id: 'h' }, { operation: 'CreateTaskPushNotificationConfig' }],
  ['error/success-status', '', { code: -32001, message: 'gone' }, task(), { ...OLD_REST, operation: 'GetTask' }],
];

test.each(CASES.map((row) => ({ rule: row[0], pointer: row[1], row })))(
  '$rule fires once at "$pointer", and not on a close reply',
  ({ row }) => {
    const [rule, pointer, wrong, right, call] = row;
    expect(read(wrong, call).found).toMatchObject([{ rule, pointer }]);
    expect(read(right, call).found).toEqual([]);
  },
);

describe('reading', () => {
  test('what a faulty event plainly means is still read', () => {
    const event = {
      status_update: {
        TaskId: 7,
        context_id: 'c',
        status: { state: 'Input-Required', message: { id: 'm', role: 'agent', content: { text: 'Which port?' } } },
      },
    };
    const asked = { messageId: 'm', role: 'ROLE_AGENT', parts: [{ text: 'Which port?' }] };
    expect(read(event).reply).toEqual({
      dialect: '1.0',
      pointer: '/status_update',
      payload: {
        statusUpdate: { taskId: '7', contextId: 'c', status: { state: 'TASK_STATE_INPUT_REQUIRED', message: asked } },
      },
    });
  });

  test('a near miss is named, but an optional one is not acted on', () => {
    const { reply, found } = read({ artifactUpdate: { ...chunk({ text: '' }).artifactUpdate, lastChunck: true } });
    expect(found[0]?.message).toContain('Did you mean "lastChunk"?');
    expect(reply.payload?.artifactUpdate?.lastChunk).toBeUndefined();
  });

  test('a 0.3 file inside a 1.0 event is one finding and a usable part', () => {
    const { reply, rules } = read(chunk({ kind: 'file', file: { bytes: 'AAAA', name: 'tide.bin' } }));
    expect(rules()).toEqual(['version/wrong-dialect']);
    expect(reply.payload?.artifactUpdate?.artifact?.parts).toEqual([{ raw: 'AAAA', filename: 'tide.bin' }]);
  });

  test('a task with a stray "error" member is still a task', () => {
    const { reply, rules } = read(task({ error: 'dry dock' }), { operation: 'GetTask' });
    expect([reply.payload?.task?.id, reply.error, rules()]).toEqual(['tide-1', undefined, ['data/unknown-field']]);
  });

  test('numbers stay as they were sent', () => {
    const body = JSON.stringify(chunk({ data: 'N' })).replace('"N"', '[9007199254740993,1.50]');
    expect(stringifyJson(read(body).reply.payload)).toBe(body);
  });

  test("0.3's final flag is handed on", () => {
    const event = { kind: 'status-update', ...ids, status: { state: 'canceled' }, final: true };
    expect(read(rpc(event), OLD_RPC).reply).toMatchObject({
      final: true,
      pointer: '/result',
      payload: status({ state: 'TASK_STATE_CANCELED' }),
    });
  });

  test.each([
    ['[DONE]', 'an end marker'],
    ["{'task': None}", 'Python dict'],
    ['<html><title>502 Bad Gateway</title>', 'an HTML page ("502 Bad Gateway")'],
    ['{"task":{"id":"ti', 'stops before its end'],
    ['['.repeat(100_000) + '1.0' + ']'.repeat(100_000), '256 levels'],
  ])('problem %# names its cause', (body, cause) => {
    expect(read(body).reply.problem).toContain(cause);
  });

  test('a list of 0.3 configs may be an array, {configs} or {}', () => {
    const config = { name: 'tasks/tide-1/pushNotificationConfigs/h', pushNotificationConfig: { url: hook.url } };
    const results = [[config], { configs: [config] }, {}].map((body) =>
      read(body, { ...OLD_REST, operation: 'ListTaskPushNotificationConfigs' }),
    );
    const configs = [{ ...hook, id: 'h' }];
    expect(results.map(({ reply }) => reply.result)).toEqual([{ configs }, { configs }, { configs: [] }]);
    expect(results.flatMap(({ found }) => found)).toEqual([]);
  });

  test('a delete may answer with no body, and an empty gRPC page is whole', () => {
    expect(read('', { operation: 'DeleteTaskPushNotificationConfig' })).toMatchObject({
      reply: { result: {} },
      found: [],
    });
    expect(read(new Uint8Array(), { binding: 'grpc', operation: 'ListTasks' })).toMatchObject({
      reply: { result: { tasks: [], nextPageToken: '' } },
      found: [],
    });
  });

  test('a gRPC message is shown as JSON, and a cut one is a problem', () => {
    const call = { binding: 'grpc', version: '1.0', operation: 'GetTask' } as const;
    expect(replyJson(call, Uint8Array.of(10, 1, 116, 26, 2, 8, 3))).toEqual({
      id: 't',
      status: { state: 'TASK_STATE_COMPLETED' },
    });
    expect(read(Uint8Array.of(26, 9, 8), call)).toMatchObject({
      reply: { problem: expect.stringContaining('protobuf Task') },
      found: [{ rule: 'data/invalid-encoding' }],
    });
  });
});

describe('errors', () => {
  const info = (reason: string, domain = 'a2a-protocol.org') => [
    { '@type': 'type.googleapis.com/google.rpc.ErrorInfo', reason, domain },
  ];
  const rest = (code: number, details?: unknown, words = 'no') => ({ error: { code, message: words, details } });
  const rpcError = (code: unknown, data?: unknown, words = 'no') =>
    rpc(undefined, { error: { code, message: words, data } });
  function fail(httpStatus: number, body: unknown, call: Partial<ReplyContext> = {}, headers: Header[] = []) {
    const { reader, ...findings } = open({ operation: 'CancelTask', ...call });
    const text = typeof body === 'string' ? body : JSON.stringify(body);
    return {
      error: httpStatus === 200 ? reader.read(text).error : reader.readHttpFailure(httpStatus, headers, text),
      ...findings,
    };
  }

  test.each(VERSIONS.flatMap((version) => BINDINGS.map((binding) => ({ version, binding }))))(
    'each has one name in $version on $binding',
    (call) => {
      for (const { name } of ERROR_TYPES.filter(({ isA2a }) => isA2a)) {
        const {
          status: httpStatus,
          headers,
          body,
        } = encodeErrorReply({ ...call, requestId: 1 }, name, 'Nej, 100 % fel');
        const { reader, found } = open({ ...call, operation: 'GetTask' });
        const text = Buffer.from(body).toString();
        const error = {
          jsonrpc: () => reader.read(text).error,
          rest: () => reader.readHttpFailure(httpStatus, headers, text),
          grpc: () => reader.readGrpcStatus(headers),
        }[call.binding]();
        expect({ error, found }).toMatchObject({
          error: { name, message: expect.stringContaining('Nej, 100 % fel') },
          found: [],
        });
      }
    },
  );

  test.each<[string, number, unknown, Partial<ReplyContext>?]>([
    ['error/shape', 400, { message: 'no' }],
    ['error/shape', 200, rpcError('oops'), RPC],
    ['jsonrpc/bad-envelope', 400, { detail: 'streams only' }, RPC],
    ['error/detail-type', 200, rpcError(-32001, { taskId: 't' }), RPC],
    ['error/info-missing', 404, rest(404)],
    ['error/info-missing-jsonrpc', 200, rpcError(-32001), RPC],
    ['error/info-values', 404, rest(404, info('TASK_NOT_FOUND', 'tides.test'))],
    ['error/status-mapping', 500, rest(500, info('TASK_NOT_FOUND'))],
    ['error/status-mapping', 404, rest(-32001, info('TASK_NOT_FOUND'))],
    ['error/superseded-status', 409, rest(409, info('TASK_NOT_CANCELABLE'))],
    ['error/validation-detail', 200, rpcError(-32602, undefined, 'Invalid params'), RPC],
  ])('%s fires on HTTP %i', (rule, httpStatus, body, call) => {
    expect(fail(httpStatus, body, call).rules()).toEqual([rule]);
  });

  test.each<[string, number, unknown, Partial<ReplyContext>?]>([
    ['InvalidParamsError', 200, rpcError(-32602, undefined, 'id is missing'), RPC],
    ['TaskNotFoundError', 200, rpcError(-32001, 'free-form'), OLD_RPC],
    ['UnauthenticatedError', 401, { error: 'invalid_token' }],
    ['PermissionDeniedError', 403, { title: 'Forbidden', status: 403 }, RPC],
    ['HttpError', 404, { detail: 'Not Found' }],
    ['HttpError', 502, '<html><h1>Bad Gateway</h1>'],
    ['TaskNotCancelableError', 409, { message: 'done already' }, OLD_REST],
    ['TaskNotCancelableError', 400, { code: -32002, message: 'done already' }, OLD_REST],
  ])('%s on HTTP %i is no finding', (name, httpStatus, body, call) => {
    expect(fail(httpStatus, body, call)).toMatchObject({ error: { name }, found: [] });
  });

  test('a 429 keeps its Retry-After', () => {
    expect(fail(429, 'slow down', {}, [['Retry-After', '30']]).error).toMatchObject({
      name: 'RateLimitedError',
      retryAfter: '30',
    });
  });

  test('an error inside a REST stream is told by its body', () => {
    expect(read(rest(500, [], 'crashed'))).toMatchObject({
      reply: { error: { name: 'InternalError', message: 'crashed' } },
      found: [],
    });
  });
});

test.each<[unknown, '1.0' | '0.3' | undefined, string[]]>([
  [status({}), undefined, []],
  [oldTask(), undefined, []],
  [oldTask(), '1.0', ['push/payload-shape']],
  [task(), '1.0', ['push/payload-shape']],
  [rpc(status({})), '1.0', ['push/payload-shape']],
  [status({}), '0.3', ['push/payload-shape-legacy']],
])('notification %# is read whatever its form', (body, version, expected) => {
  const { report, rules } = collect();
  const { payload } = readPush(JSON.stringify(body), report, version);
  expect((payload?.task ?? payload?.statusUpdate)?.status?.state).toBe('TASK_STATE_WORKING');
  expect(rules()).toEqual(expected);
});
