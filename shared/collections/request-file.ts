import type { CallRequest } from '../api/calls';
import { isJsonObject, type JsonObject } from '../json/json';
import { readJsonBody } from '../protocol/json-body';
import type { Header } from '../protocol/wire';
import { UserError } from '../user-error';
import type { Inherited, RequestFile } from './file-schemas';

/** The members that a file and a call spell alike. */
const ALIKE = [
  'binding',
  'url',
  'tenant',
  'auth',
  'extensions',
  'follow',
  'pushVia',
  'disconnectAfter',
  'restMediaType',
  'base64FileBytes',
] as const;

function alike(from: Pick<CallRequest, (typeof ALIKE)[number]>): typeof from {
  return Object.fromEntries(ALIKE.map((key) => [key, from[key]]));
}

/** A file never gives consent: no member of it becomes `allowOrigins` or `allowSecretInMessage`. */
export function callOfFile(file: RequestFile): CallRequest {
  const { agent = '', operation, protocol, timeout, headers, params = {}, wire } = file;
  return {
    ...alike(file),
    agent,
    operation,
    version: protocol,
    timeoutSeconds: timeout,
    headers: headers && Object.entries(headers),
    params: JSON.stringify(params, null, 2),
    wire: wire && { ...wire, headers: Object.entries(wire.headers) },
  };
}

export function fileOfCall(call: CallRequest): RequestFile {
  const { agent, operation, version, timeoutSeconds, headers = [], wire, extensions } = call;
  const { json: params, fault = 'is not a JSON object' } = readJsonBody(call.params.trim() || '{}');
  if (!isJsonObject(params)) throw new UserError(`The text of the parameters ${fault}.`, 'usage');
  return {
    operation,
    agent: agent || undefined,
    protocol: version,
    ...alike(call),
    extensions: extensions?.length ? extensions : undefined,
    timeout: timeoutSeconds,
    headers: unlessEmpty(headerMap(headers)),
    params: unlessEmpty(params),
    wire: wire && { ...wire, headers: headerMap(wire.headers) },
  };
}

export function unlessEmpty<Value extends object>(value: Value | undefined): Value | undefined {
  return Object.values(value ?? {}).some((member) => member !== undefined) ? value : undefined;
}

/** Namesakes become one list, which means the same in HTTP. */
export function headerMap(headers: Header[]): Record<string, string> {
  const map = new Map<string, string>();
  for (const [written, value] of headers) {
    const name = written.trim();
    if (name) map.set(name, map.has(name) ? `${map.get(name)}${/^cookie$/i.test(name) ? ';' : ','} ${value}` : value);
  }
  return Object.fromEntries(map);
}

/** A request with what it takes from `levels`: its collection, then each folder down to it. */
export function inherit<Own extends Inherited>(levels: Inherited[], own: Own): Own {
  return levels.reduceRight<Own>((below, above) => {
    const overridden = new Set(Object.keys(below.headers ?? {}).map((name) => name.toLowerCase()));
    const headers = Object.entries(above.headers ?? {}).filter(([name]) => !overridden.has(name.toLowerCase()));
    // An address or a tenant belongs to the agent beside which it was written.
    const sameAgent = below.agent === undefined || below.agent === above.agent;
    const sameBinding = !below.binding || !above.binding || below.binding === above.binding;
    return {
      ...below,
      agent: below.agent ?? above.agent,
      url: below.url ?? (sameAgent && sameBinding ? above.url : undefined),
      tenant: below.tenant ?? (sameAgent ? above.tenant : undefined),
      binding: below.binding ?? above.binding,
      protocol: below.protocol ?? above.protocol,
      auth: below.auth ?? above.auth,
      extensions: below.extensions ?? above.extensions,
      timeout: below.timeout ?? above.timeout,
      headers: unlessEmpty({ ...Object.fromEntries(headers), ...below.headers }),
      expect: unlessEmpty({ ...above.expect, ...below.expect }),
    };
  }, own);
}

/** The parts of a request's message. Changing one changes the params. */
export function partsOf(params: JsonObject | undefined): JsonObject[] {
  const parts = isJsonObject(params?.message) ? params.message.parts : undefined;
  return Array.isArray(parts) ? parts.filter(isJsonObject) : [];
}
