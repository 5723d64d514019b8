import { toBytes } from '../bytes';
import { isJsonObject, type JsonObject } from '../json/json';
import { dialectOf } from '../protocol/dialects';
import { readJsonBody } from '../protocol/json-body';
import { readProtobuf } from '../protocol/protobuf/decode-protobuf';
import { encodeProtobuf } from '../protocol/protobuf/encode-protobuf';
import { shapeOf } from '../protocol/schema/shapes';
import type { Interface } from './views';

/**
 * A reply that holds a card, after `change` has edited the card. `call` is absent for a public card. A reply without a
 * readable card stays as it is, so that the client meets the agent's own fault.
 */
export function rewriteCardReply(
  reply: Uint8Array,
  call: Interface | undefined,
  change: (card: JsonObject) => void,
): Uint8Array {
  const shape = call?.binding === 'grpc' ? shapeOf(dialectOf('grpc', call.version), 'AgentCard') : undefined;
  const { json } = shape ? readProtobuf(reply, shape) : readJsonBody(reply);
  const card = call?.binding === 'jsonrpc' && isJsonObject(json) ? json.result : json;
  if (!isJsonObject(card)) return reply;
  change(card);
  if (!shape) return toBytes(JSON.stringify(json));
  const known = Object.entries(card).filter(([name, value]) => value !== undefined && shape.byName.has(name));
  try {
    return encodeProtobuf(Object.fromEntries(known), shape);
  } catch {
    return reply;
  }
}
