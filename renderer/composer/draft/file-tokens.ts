/**
 * A large file stands in a draft as a short token, so that typing never copies its bytes. The token is itself valid
 * base64, so it passes through every dialect unchanged and can stay in a wire request that is edited by hand.
 */
const TOKEN = /"(AttachedFile\/[0-9a-f]{32}\/\d{10})"/g;
const LONG_BYTES = /("(?:raw|bytes|fileWithBytes)"\s*:\s*)"([^"\\]*)"/g;

/** Base64 up to this length stays in the draft. */
export const INLINE_LENGTH = 2048;

export function newFileToken(base64: string): string {
  return `AttachedFile/${crypto.randomUUID().replaceAll('-', '')}/${String(fileSize(base64)).padStart(10, '0')}`;
}

export function fileTokensIn(json: string): string[] {
  return Array.from(json.matchAll(TOKEN), ([, token]) => token!);
}

/** Bytes behind a token or base64 text. */
export function fileSize(raw: string): number {
  if (raw.length === 56 && raw.startsWith('AttachedFile/')) return Number(raw.slice(-10));
  const padding = raw.endsWith('==') ? 2 : Number(raw.endsWith('='));
  return Math.floor(((raw.length - padding) * 3) / 4);
}

export function detachFiles(json: string, keep: (base64: string) => string): string {
  return json.replace(LONG_BYTES, (whole, key: string, base64: string) =>
    base64.length > INLINE_LENGTH ? `${key}"${keep(base64)}"` : whole,
  );
}

export function inlineFiles(json: string, bytesOf: (token: string) => string): string {
  return json.replace(TOKEN, (_whole, token: string) => `"${bytesOf(token)}"`);
}
