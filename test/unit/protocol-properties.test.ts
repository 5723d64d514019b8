import { fromBinary, fromJson, toBinary, toJson } from '@bufbuild/protobuf';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { dialectOf } from '../../shared/protocol/dialects';
import { downgradeParams } from '../../shared/protocol/downgrade';
import { encodeRequest } from '../../shared/protocol/encode-request';
import * as legacy from '../../shared/protocol/generated/a2a-0.3_pb';
import * as current from '../../shared/protocol/generated/a2a-1.0_pb';
import { ALL_ROUTES } from '../../shared/protocol/operations';
import { encodeProtobuf } from '../../shared/protocol/protobuf/encode-protobuf';
import { convertParams } from '../../shared/protocol/read-params';
import { createReplyReader } from '../../shared/protocol/read-reply';
import { readRequest } from '../../shared/protocol/read-request';
import { checkShape } from '../../shared/protocol/schema/check-shape';
import { shapeOf } from '../../shared/protocol/schema/shapes';
import { BINDINGS, OPERATIONS, VERSIONS, type Binding, type Version } from '../../shared/protocol/wire';
import { textToWire, wireToText } from '../../shared/protocol/wire-text';
import { ruleOf } from '../../shared/rules/catalogue';
import { UserError } from '../../shared/user-error';
import { damaged, PARAMS, payload, SEEDED } from '../support/protocol-arbitraries';

const never = (rule: string, message: string) => expect.unreachable(`${rule}: ${message}`);
const INTERFACES = VERSIONS.flatMap((version) => BINDINGS.map((binding) => ({ version, binding })));
// Compared as text, since "__proto__" keys confuse deep equality.
const sorted = (value: any): any =>
  Array.isArray(value)
    ? value.map(sorted)
    : value && typeof value === 'object'
      ? {
          members: Object.keys(value)
            .toSorted()
            .map((key) => [key, sorted(value[key])]),
        }
      : value;
const expectSame = (actual: unknown, expected: unknown) => expect(sorted(actual)).toEqual(sorted(expected));
const withoutProtoKeys = (value: unknown) => !JSON.stringify(value).includes('__proto__');

/** An event as a 0.3 agent writes it. Parts come from the request side, which has examples of its own. */
function legacyEvent(event: any, dialect: '0.3-jsonrpc' | '0.3-protojson'): any {
  const tagged = dialect === '0.3-jsonrpc';
  const message = (value: any): any => value && downgradeParams('SendMessage', { message: value }, dialect).message;
  const artifact = (value: any) =>
    value && { ...value, parts: message({ parts: value.parts })[tagged ? 'parts' : 'content'] };
  const state = (name: string) =>
    tagged ? name.slice(11).toLowerCase().replace('_', '-') : name.replace('CANCELED', 'CANCELLED');
  const [key, body] = Object.entries<any>(event)[0]!;
  const written =
    key === 'message'
      ? message(body)
      : {
          ...body,
          status: body.status && {
            ...body.status,
            state: state(body.status.state),
            message: message(body.status.message),
          },
          artifact: artifact(body.artifact),
          artifacts: body.artifacts?.map(artifact),
          history: body.history?.map(message),
          final: key === 'statusUpdate' ? true : undefined,
        };
  return JSON.parse(
    JSON.stringify(tagged ? { ...written, kind: key.replace('Update', '-update') } : { [key]: written }),
  );
}

function inDialect(event: any, binding: Binding, version: Version): any {
  const dialect = dialectOf(binding, version);
  return dialect === '1.0' ? event : legacyEvent(event, dialect);
}

function framed(json: any, binding: Binding, version: Version): string | Uint8Array {
  if (binding === 'grpc') return encodeProtobuf(json, shapeOf(dialectOf(binding, version), 'StreamResponse'));
  return JSON.stringify(binding === 'rest' ? json : { jsonrpc: '2.0', id: 1, result: json });
}

describe.each(INTERFACES)('$version on $binding', ({ binding, version }) => {
  const url = binding === 'grpc' ? 'http://agent.test:50051' : 'http://agent.test/api/v1';
  const calls = fc.oneof(
    ...ALL_ROUTES.filter((route) => route.version === version).map(({ operation }) =>
      fc.tuple(fc.constant(operation), PARAMS[operation]),
    ),
  );
  const stream = { binding, version, operation: 'SendStreamingMessage', requestId: 1 } as const;

  test('a request reads back as the params it was made from, with no finding', async () => {
    const tenants = version === '1.0' ? fc.constantFrom(undefined, 'north/1') : fc.constant(undefined);
    const property = fc.property(calls, tenants, fc.boolean(), ([operation, params], tenant, alternate) => {
      const request = encodeRequest({ url, binding, version, tenant }, operation, params, { requestId: 7, alternate });
      const read = readRequest(textToWire(wireToText(request, binding), binding), { tenant }, never)!;
      expect([read.binding, read.version, read.operation, read.tenant, read.baseUrl]).toEqual([
        binding,
        version,
        operation,
        tenant,
        url,
      ]);
      expectSame(read.params, params);
    });
    await fc.assert(property, SEEDED);
  });

  test('wrong params are either sent or refused in a sentence', async () => {
    const property = fc.property(
      calls.chain(([operation, params]) => fc.tuple(fc.constant(operation), damaged(fc.constant(params)))),
      ([operation, params]) => {
        let request;
        try {
          request = encodeRequest({ url, binding, version }, operation, params, { requestId: 1 });
        } catch (error) {
          return void expect(error).toBeInstanceOf(UserError);
        }
        expect(readRequest(request, { binding, version }, ruleOf)?.operation).toBe(operation);
      },
    );
    await fc.assert(property, SEEDED);
  });

  test('an event reads as its 1.0 form, with no finding', async () => {
    const property = fc.property(payload, (event) => {
      expectSame(
        createReplyReader(stream, never).read(framed(inDialect(event, binding, version), binding, version)).payload,
        event,
      );
    });
    await fc.assert(property, SEEDED);
  });

  test('any bytes give a result, an error or a problem', async () => {
    const noise = fc.oneof(
      fc.uint8Array({ maxLength: 30 }),
      fc.json(),
      fc.json().map((json) => `{"jsonrpc":"2.0","result":${json}}`),
      fc.json().map((json) => `{"error":${json}}`),
    );
    const property = fc.property(fc.constantFrom(...OPERATIONS), noise, (operation, body) => {
      const reply = createReplyReader({ ...stream, operation }, ruleOf).read(body);
      expect(reply.payload ?? reply.error ?? reply.problem ?? reply.result).toBeDefined();
    });
    await fc.assert(property, SEEDED);
  });
});

test.each(INTERFACES.filter(({ binding }) => binding !== 'grpc'))(
  'a damaged $version event on $binding comes out with the types of the model',
  async ({ binding, version }) => {
    const events = damaged(payload.map((event) => inDialect(event, binding, version)));
    const property = fc.property(events, (json) => {
      const read = createReplyReader({ binding, version, operation: 'SubscribeToTask' }, ruleOf).read(
        framed(json, binding, version),
      );
      const rules: string[] = [];
      checkShape(read.payload ?? {}, shapeOf('1.0', 'StreamResponse'), (rule) => rules.push(rule));
      expect(rules.filter((rule) => rule === 'data/wrong-type' || rule === 'data/bad-enum')).toEqual([]);
    });
    await fc.assert(property, { ...SEEDED, numRuns: 600 });
  },
);

test.each([
  ['1.0', current.StreamResponseSchema],
  ['0.3', legacy.StreamResponseSchema],
] as const)('our %s protobuf reader and writer agree with protobuf-es', async (version, schema: any) => {
  const property = fc.property(payload.filter(withoutProtoKeys), (event) => {
    const json = inDialect(event, 'grpc', version);
    expect(toJson(schema, fromBinary(schema, framed(json, 'grpc', version) as Uint8Array))).toEqual(json);
    const reader = createReplyReader({ binding: 'grpc', version, operation: 'SubscribeToTask' }, never);
    expect(reader.read(toBinary(schema, fromJson(schema, json))).payload).toEqual(event);
  });
  await fc.assert(property, SEEDED);
});

test.each(['0.3-jsonrpc', '0.3-protojson'] as const)('pasted %s params convert to 1.0', async (dialect) => {
  const property = fc.property(PARAMS.SendMessage, (params) => {
    const pasted = downgradeParams('SendMessage', params, dialect);
    expectSame(convertParams(pasted, 'SendMessage'), { operation: 'SendMessage', dialect, params });
  });
  await fc.assert(property, SEEDED);
});
