import { ExactNumber, isJsonObject, type Json, type JsonObject } from '../json/json';
import { jsonSchemaFor } from '../protocol/json-schema';
import type { Operation } from '../protocol/wire';
import type { RequestFile } from './file-schemas';
import { variablesIn, type Filler } from './variables';

/** A request with its variables filled in. Its checks are filled when they are made. */
export function fillRequest(request: RequestFile, filler: Filler): RequestFile {
  const { agent, url, tenant, headers, auth, extensions, wire, params, operation } = request;
  const inJson = (value: string): string => JSON.stringify(value).slice(1, -1);
  return {
    ...request,
    ...filler.texts({ tenant, headers, auth, extensions }),
    agent: agent && fillUrl(agent, filler),
    url: url && fillUrl(url, filler),
    params: params && !wire ? typedParams(filler.json(params), operation) : undefined,
    wire: wire && {
      ...filler.texts({ method: wire.method, headers: wire.headers }),
      url: fillUrl(wire.url, filler),
      body: filler.text(wire.body, inJson),
    },
  };
}

/** A value in the query is escaped. One before it may be a whole URL. */
export function fillUrl(url: string, filler: Filler): string {
  const query = url.indexOf('?');
  if (query < 0 || variablesIn(url).length === 0) return filler.text(url);
  return filler.text(url.slice(0, query)) + filler.text(url.slice(query), encodeURIComponent);
}

/** YAML reads `text: 42` as a number, and `--var` gives only text. The protocol says which was meant. */
export function typedParams(params: JsonObject, operation: Operation): JsonObject {
  return typed(params, jsonSchemaFor(operation)) as JsonObject;
}

function typed(value: Json | undefined, schema: Json | undefined): Json | undefined {
  if (!isJsonObject(schema)) return value;
  const { type, properties, items } = schema;
  if (Array.isArray(value)) return value.map((item) => typed(item, items)!);
  if (isJsonObject(value)) {
    if (!isJsonObject(properties)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, typed(member, properties[key])]));
  }
  if (type === 'string' && (value instanceof ExactNumber || typeof value === 'number' || typeof value === 'boolean')) {
    return String(value);
  }
  if (type === 'integer' && /^-?\d{1,10}$/.test(String(value))) return Number(value);
  return type === 'boolean' && (value === 'true' || value === 'false') ? value === 'true' : value;
}
