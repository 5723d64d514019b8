// A multiple of 3, so that the pieces join without padding, and few enough to pass as arguments.
const STEP = 3 * 8192;

export function toBase64(bytes: Uint8Array): string {
  const pieces: string[] = [];
  for (let start = 0; start < bytes.length; start += STEP) {
    pieces.push(btoa(Reflect.apply(String.fromCharCode, null, bytes.subarray(start, start + STEP))));
  }
  return pieces.join('');
}
