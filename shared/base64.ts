// A multiple of 3, so that the pieces join without padding, and few enough to pass as arguments.
const STEP = 3 * 8192;

export function toBase64(bytes: Uint8Array): string {
  const pieces: string[] = [];
  for (let start = 0; start < bytes.length; start += STEP) {
    pieces.push(btoa(Reflect.apply(String.fromCharCode, null, bytes.subarray(start, start + STEP))));
  }
  return pieces.join('');
}

/** Takes either alphabet. Throws when the text is not base64. */
export function fromBase64(digits: string): Uint8Array<ArrayBuffer> {
  const binary = atob(digits.replaceAll('-', '+').replaceAll('_', '/'));
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}
