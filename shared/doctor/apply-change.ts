import type { CallRequest } from '../api/calls';
import { isJsonObject } from '../json/json';
import { readJsonBody } from '../protocol/json-body';
import { convertParams } from '../protocol/read-params';
import type { Change } from './diagnosis';

/** A request as a remedy would have it. Bytes that were edited by hand are written anew from its params. */
export function applyChange<Request extends CallRequest>(request: Request, change: Change): Request {
  const { mode, extensions, withoutHeaders = [], ...settings } = change;
  const changed = { ...request, ...settings, wire: undefined, params: inCurrentDialect(request) };
  changed.url ||= undefined;
  changed.headers = request.headers?.filter(([name]) => !withoutHeaders.includes(name.trim().toLowerCase()));
  if (extensions) changed.extensions = [...new Set([...(request.extensions ?? []), ...extensions])];
  return mode ? { ...changed, operation: 'SendMessage', follow: mode === 'poll' ? mode : undefined } : changed;
}

/** The params as they are, unless they are written in 0.3. */
export function inCurrentDialect({ params, operation }: Pick<CallRequest, 'params' | 'operation'>, indent = 2): string {
  const { json } = readJsonBody(params);
  const converted = isJsonObject(json) ? convertParams(json, operation) : undefined;
  return converted && converted.dialect !== '1.0' ? JSON.stringify(converted.params, null, indent) : params;
}
