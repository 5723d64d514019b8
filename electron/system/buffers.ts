/** The same memory, with Buffer's methods. */
export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

export function* slicesOf(bytes: Uint8Array, size = 2 ** 20): Generator<Buffer> {
  for (let at = 0; at < bytes.length; at += size) yield asBuffer(bytes.subarray(at, at + size));
}
