import { toBytes, toText } from '../../bytes';

/** What Windows-1252 makes of the bytes from 0x80 to 0x9F. Latin-1 leaves them as they are. */
const WINDOWS_1252 = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

/**
 * The bytes of an event stream that names no charset. It is always UTF-8, but Chromium saves it as if it were
 * Windows-1252, and mitmproxy as if it were Latin-1.
 */
export function streamBytes(text: string): Uint8Array {
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code > 0xff && !WINDOWS_1252.includes(text[at]!)) return toBytes(text);
    bytes[at] = code > 0xff ? 0x80 + WINDOWS_1252.indexOf(text[at]!) : code;
  }
  // A stream may have been cut within its last character.
  return toText(bytes).slice(0, -1).includes('\uFFFD') ? toBytes(text) : bytes;
}
