import { describe, expect, test } from 'vitest';
import { parseJson, type JsonObject } from '../../shared/json/json';
import { encodeRequest, retryReason, type EncodeOptions } from '../../shared/protocol/encode-request';
import { jsonSchemaFor } from '../../shared/protocol/json-schema';
import { convertParams } from '../../shared/protocol/read-params';
import { readRequest, type RequestHint } from '../../shared/protocol/read-request';
import type { Binding, Endpoint, Header, Operation, Version } from '../../shared/protocol/wire';
import { textToWire, wireToText } from '../../shared/protocol/wire-text';
import { ruleOf } from '../../shared/rules/catalogue';

const at = (version: Version, binding: Binding, more = {}): Endpoint => ({
  url: 'http://agent.test/a2a/',
  version,
  binding,
  ...more,
});
const message = (more = {}) => ({ messageId: 'm', role: 'ROLE_USER', parts: [{ text: 'tide?' }], ...more });

function encode(endpoint: Endpoint, operation: Operation, params: JsonObject, options: Partial<EncodeOptions> = {}) {
  const text = wireToText(encodeRequest(endpoint, operation, params, { requestId: 1, ...options }), endpoint.binding);
  return {
    ...text,
    line: `${text.method} ${text.url}`,
    header: Object.fromEntries(text.headers),
    json: text.body && JSON.parse(text.body),
  };
}

describe('what is sent', () => {
  const parts = [{ text: 'tide?' }, { raw: 'AAEC', mediaType: 'image/png', filename: 'a.png' }, { data: [1] }];

  test('0.3 JSON-RPC tags its objects and states that it waits', () => {
    expect(encode(at('0.3', 'jsonrpc'), 'SendMessage', { message: message({ parts }) }).json).toEqual({
      jsonrpc: '2.0',
      id: 1,
      method: 'message/send',
      params: {
        message: {
          ...message({ kind: 'message', role: 'user' }),
          parts: [
            { kind: 'text', text: 'tide?' },
            { kind: 'file', file: { bytes: 'AAEC', mimeType: 'image/png', name: 'a.png' } },
            { kind: 'data', data: { value: [1] }, metadata: { data_part_compat: true } },
          ],
        },
        configuration: { acceptedOutputModes: [], blocking: true },
      },
    });
  });

  test('0.3 REST is ProtoJSON under /v1, with a switch for doubly encoded files', () => {
    const params = {
      message: message({ parts: [{ raw: 'AAEC' }, { data: { a: 1 } }] }),
      configuration: { returnImmediately: true },
    };
    const { line, json } = encode(at('0.3', 'rest'), 'SendMessage', params, { base64FileBytes: true });
    expect(line).toBe('POST http://agent.test/a2a/v1/message:send');
    expect(json).toEqual({
      message: {
        messageId: 'm',
        role: 'ROLE_USER',
        content: [{ file: { fileWithBytes: btoa('AAEC') } }, { data: { data: { a: 1 } } }],
      },
      configuration: { blocking: false },
    });
  });

  test('version, extension and media type headers follow the interface', () => {
    const options = { extensions: ['urn:a', 'urn:b'], restMediaType: 'application/a2a+json' };
    const headerOf = (endpoint: Endpoint) => encode(endpoint, 'CancelTask', { id: 't' }, options).header;
    expect(headerOf(at('1.0', 'grpc'))).toEqual({ 'a2a-version': '1.0', 'a2a-extensions': 'urn:a,urn:b' });
    expect(headerOf(at('0.3', 'grpc'))).toEqual({ 'x-a2a-extensions': 'urn:a,urn:b', 'a2a-extensions': 'urn:a,urn:b' });
    expect(headerOf(at('1.0', 'rest'))).toMatchObject({ 'A2A-Version': '1.0', 'Content-Type': 'application/a2a+json' });
    expect(headerOf(at('1.0', 'jsonrpc'))['Content-Type']).toBe('application/json');
  });

  test("tenant, ids and query are escaped, and the interface's own query stays", () => {
    const endpoint = at('1.0', 'rest', { url: 'http://agent.test/a2a?code=1', tenant: 'a/b' });
    expect(encode(endpoint, 'GetTask', { id: 'x:y z' }).url).toBe('http://agent.test/a2a/a%2Fb/tasks/x%3Ay%20z?code=1');
    expect(
      encode(at('1.0', 'rest', { tenant: '' }), 'ListTasks', { pageToken: 'a+b=', includeArtifacts: false }).url,
    ).toBe('http://agent.test/a2a/tasks?pageToken=a%2Bb%3D&includeArtifacts=false');
  });

  test('odd members and exact numbers go out as written', () => {
    const params = '{"message":{"role":7,"parts":"x"},"extra":[1.0,9007199254740993]}';
    expect(encode(at('1.0', 'rest'), 'SendMessage', parseJson(params) as JsonObject).body).toBe(params);
  });

  test.each([
    ['1.0', 'POST', 'GET'],
    ['0.3', 'GET', 'POST'],
  ] as const)('%s subscribes by %s, then by %s', (version, first, second) => {
    const endpoint = at(version, 'rest');
    const tries = [false, true].map((alternate) => encode(endpoint, 'SubscribeToTask', { id: 't' }, { alternate }));
    expect(tries).toMatchObject([
      { method: first, body: '' },
      { method: second, body: '' },
    ]);
    expect([404, 405, 400].map((status) => retryReason(endpoint, 'SubscribeToTask', status)?.includes(second))).toEqual(
      [true, true, undefined],
    );
  });

  test('a 0.3 REST config goes wrapped, then bare', () => {
    const [endpoint, operation] = [at('0.3', 'rest'), 'CreateTaskPushNotificationConfig'] as const;
    const params = { taskId: 't', id: 'h', url: 'u', authentication: { scheme: 'Bearer' } };
    const config = {
      name: 'tasks/t/pushNotificationConfigs/h',
      pushNotificationConfig: { id: 'h', url: 'u', authentication: { schemes: ['Bearer'] } },
    };
    expect(encode(endpoint, operation, params).json).toEqual({ parent: 'tasks/t', configId: 'h', config });
    expect(encode(endpoint, operation, params, { alternate: true }).json).toEqual(config);
    expect(retryReason(endpoint, operation, 400)).toContain('bare');
    expect(
      retryReason(endpoint, operation, 400, { name: 'PushNotificationNotSupportedError', message: '' }),
    ).toBeUndefined();
  });

  test.each<[Endpoint, Operation, JsonObject, string]>([
    [at('0.3', 'jsonrpc'), 'ListTasks', {}, 'A2A 0.3 has no ListTasks'],
    [at('0.3', 'jsonrpc'), 'GetTask', { id: 't', tenant: 'n' }, 'A tenant cannot be sent'],
    [at('0.3', 'grpc'), 'GetTask', { id: 't', historyLength: 0 }, 'no limit'],
    [at('0.3', 'rest'), 'SendMessage', { message: message({ referenceTaskIds: ['t'] }) }, 'referenceTaskIds cannot'],
    [at('1.0', 'rest'), 'GetTask', {}, 'GetTask needs "id"'],
    [at('1.0', 'rest'), 'CancelTask', { id: '..' }, 'reads it as a folder'],
    [at('1.0', 'grpc'), 'GetTask', { taskId: 't' }, '/taskId is not a field of GetTaskRequest (did you mean "id"?)'],
    [
      at('1.0', 'grpc'),
      'SendMessage',
      { message: message({ parts: [{ raw: 'a b' }] }) },
      '/message/parts/0/raw is not base64',
    ],
  ])('what cannot be said is refused: %#', (endpoint, operation, params, reason) => {
    expect(() => encode(endpoint, operation, params)).toThrow(reason);
  });
});

describe('reading a request', () => {
  const V1: Header[] = [['A2A-Version', '1.0']];
  const rpc = (method: string, params: object, id: unknown = 1) => ({ jsonrpc: '2.0', id, method, params });
  const get = (more = {}, id: unknown = 1) => rpc('GetTask', { id: 't', ...more }, id);
  const hook = (url: string) => rpc('CreateTaskPushNotificationConfig', { taskId: 't', url });
  function read(body: unknown, headers: Header[], hint: RequestHint = {}, path = '/') {
    const rules: string[] = [];
    const text = {
      method: 'POST',
      url: `http://agent.test${path}`,
      headers,
      body: typeof body === 'string' ? body : JSON.stringify(body),
    };
    return {
      request: readRequest(textToWire(text, 'jsonrpc'), hint, (rule) => void (ruleOf(rule), rules.push(rule))),
      rules,
    };
  }

  test.each<[string[], unknown, Header[], RequestHint?, string?]>([
    [['client/version-header'], get(), []],
    [['client/version-header'], get(), [['a2a-version', '1.0.1']]],
    [['client/version-header'], rpc('tasks/get', { id: 't' }), V1],
    [[], get(), [], {}, '/?A2A-Version=1.0'],
    [[], rpc('tasks/get', { id: 't' }), []],
    [['client/request-id'], get({}, 1.5), V1],
    [['client/request-id'], get({}, null), V1],
    [[], get({}, 'one'), V1],
    [['client/service-parameter'], rpc('CancelTask', { id: 't', metadata: { 'A2A-Extensions': 'urn:a' } }), V1],
    [['client/tenant'], get({ tenant: 'south' }), V1, { tenant: 'north' }],
    [[], get({ tenant: 'north' }), V1, { tenant: 'north' }],
    [['client/webhook-not-https'], hook('http://hooks.test/in'), V1],
    [[], hook('http://localhost:9/in'), V1],
    [['data/invalid-encoding'], '{"jsonrpc":', V1, { binding: 'jsonrpc' }],
    [
      ['version/wrong-dialect'],
      { message: message({ kind: 'message', role: 'user', parts: [{ kind: 'text', text: '' }] }) },
      [],
      {},
      '/v1/message:send',
    ],
  ])('finds %j in request %#', (expected, body, headers, hint, path) => {
    expect(read(body, headers, hint, path).rules).toEqual(expected);
  });

  test('params hold only what is sound, while what was written is kept for a resend', () => {
    const written = { id: 't', historyLength: [], configuration: 3 };
    const { request } = read(rpc('GetTask', written), V1);
    expect([request?.params, request?.written]).toEqual([{ id: 't' }, written]);
  });

  test('other traffic is not taken for A2A', () => {
    expect(read(rpc('tools/list', {}), []).request).toBeUndefined();
    expect(read('grant_type=client_credentials', [], {}, '/token')).toEqual({ request: undefined, rules: [] });
  });

  test('a pasted JSON-RPC request or bare message gives its operation', () => {
    expect(
      convertParams(
        rpc('tasks/pushNotificationConfig/get', { id: 't', pushNotificationConfigId: 'h' }) as JsonObject,
        'GetTask',
      ),
    ).toEqual({
      operation: 'GetTaskPushNotificationConfig',
      dialect: '0.3-jsonrpc',
      params: { taskId: 't', id: 'h' },
    });
    expect(convertParams(message({ role: 'user', parts: [{ kind: 'text', text: 'tide?' }] }), 'GetTask')).toEqual({
      operation: 'SendMessage',
      dialect: '0.3-jsonrpc',
      params: { message: message() },
    });
  });
});

test("the editor's schema has help, and does not ask for what is filled in", () => {
  const { required, properties } = jsonSchemaFor('SendMessage') as any;
  expect([required, properties.message.required]).toEqual([['message'], ['parts']]);
  expect(properties.message.properties.role).toMatchObject({
    enum: ['ROLE_USER', 'ROLE_AGENT'],
    description: expect.stringContaining('Filled in'),
  });
  expect(jsonSchemaFor('AgentCard').required).toContain('supportedInterfaces');
});
