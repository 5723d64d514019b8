// A multiple of 3, so that the pieces join without padding, and few enough to pass as arguments.
const BASE64_STEP = 3 * 8192;

export function toBase64(bytes: Uint8Array): string {
  const pieces: string[] = [];
  for (let start = 0; start < bytes.length; start += BASE64_STEP) {
    pieces.push(btoa(Reflect.apply(String.fromCharCode, null, bytes.subarray(start, start + BASE64_STEP))));
  }
  return pieces.join('');
}
