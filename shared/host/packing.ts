import { decode, encode, ExtensionCodec } from '@msgpack/msgpack';

const extensionCodec = new ExtensionCodec();
// An agent may send a member named __proto__, which the decoder refuses in a plain map.
extensionCodec.register({
  type: 0,
  encode: (value) => (Object.hasOwn(value as object, '__proto__') ? pack(Object.entries(value as object)) : null),
  decode: (bytes) => Object.fromEntries(unpack(bytes) as [string, unknown][]),
});

/** A message of browser mode's WebSocket: plain data and bytes. */
export function pack(value: unknown): Uint8Array<ArrayBuffer> {
  return encode(value, { extensionCodec, ignoreUndefined: true, maxDepth: Infinity });
}

export function unpack(bytes: Uint8Array | ArrayBuffer): unknown {
  return decode(bytes, { extensionCodec });
}
