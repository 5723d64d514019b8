/** Takes either alphabet. Throws when the text is not base64. */
export function fromBase64(digits: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.fromBase64(digits.replaceAll('-', '+').replaceAll('_', '/'));
}
