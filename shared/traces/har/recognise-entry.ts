import { toText } from '../../bytes';
import { isJsonObject } from '../../json/json';
import { readJsonBody } from '../../protocol/json-body';
import { OPERATION_INFO } from '../../protocol/operations';
import { readRequest } from '../../protocol/read-request';
import { headerValue } from '../../protocol/wire';
import type { Bodies } from './entry-frames';
import type { HarEntry } from './har-schema';

export type Recognised =
  { source: 'call' | 'stream'; baseUrl: string; certain: boolean } | { source: 'card'; name: string; text: string };

const CARD_PATH = /\/(?:\.well-known\/agent|agent-card)\.json(?:[?#]|$)/;
const A2A_REPLY = /"TASK_STATE_|"context_?[iI]d"|a2a-protocol\.org/;

const withoutQuery = (url: string): string => url.replace(/[?#].*/s, '');

/** What an entry is to A2A, if anything. */
export function recogniseEntry({ request, response }: HarEntry, bodies: Bodies): Recognised | undefined {
  const { method, url, headers } = request;
  if (method === 'OPTIONS') return undefined;
  if (method === 'GET' && CARD_PATH.test(url)) {
    const text = toText(bodies.response);
    const { json } = readJsonBody(text);
    const isCard = [200, 304].includes(response?.status ?? 0) && isJsonObject(json) && typeof json.name === 'string';
    return isCard ? { source: 'card', name: json.name as string, text } : undefined;
  }
  const read = readRequest({ method, url, headers, body: bodies.request }, {}, () => {});
  const versioned = headerValue(headers, 'a2a-version') !== undefined;
  // A request that is too broken to be read may be the very one that the user is after.
  if (!read) return method === 'POST' ? { source: 'call', baseUrl: withoutQuery(url), certain: versioned } : undefined;
  // Many web applications have a /tasks/1 of their own, and MCP has a tasks/get.
  const certain =
    read.binding === 'grpc' ||
    read.params.message !== undefined ||
    (read.binding === 'jsonrpc' && read.operation !== undefined && (read.version === '1.0' || 'id' in read.params)) ||
    versioned ||
    A2A_REPLY.test(toText(bodies.response.subarray(0, 64 * 1024)));
  const source = read.operation && OPERATION_INFO[read.operation].streaming ? 'stream' : 'call';
  return { source, baseUrl: withoutQuery(read.baseUrl), certain };
}
