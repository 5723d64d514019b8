import { describe, expect, test } from 'vitest';
import { encodeErrorReply } from '../../shared/protocol/encode-error-reply';
import { ERROR_TYPES } from '../../shared/protocol/errors';
import { readPush, replyJson, type ReplyContext } from '../../shared/protocol/read-reply';
import { BINDINGS, VERSIONS, type Header } from '../../shared/protocol/wire';
import {
  collect,
  open,
  read,
  RPC,
  OLD_RPC,
  OLD_REST,
  ids,
  rpc,
  task,
  oldTask,
  status,
  chunk,
  hook,
} from './rule-cases/reply-cases';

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
    expect(JSON.stringify(read(body).reply.payload)).toBe(body);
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
