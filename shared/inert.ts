// Control characters could drive the terminal, and bidi overrides and tag characters hide text.
// oxlint-disable-next-line no-control-regex
const UNSAFE = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu;

/** Text from an agent, a card or a file, made safe for a terminal or a report. */
export function inert(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(UNSAFE, (character) => `\\u{${character.codePointAt(0)!.toString(16)}}`);
}
