export interface TextPiece {
  /** The characters as they came. */
  text: string;
  /** For characters that would not be seen: what to show in their place, and what they are. */
  reveal?: { label: string; description: string };
}

const SUSPECT = /[\p{Default_Ignorable_Code_Point}\ufff9-\ufffb]|[^\P{Cc}\t\n\r]/u;
const tags = (code: string): string =>
  String.fromCodePoint(...[...code].map((letter) => 0xe0000 + letter.charCodeAt(0)));
const scripts = (names: string): string =>
  `[${names
    .split(' ')
    .map((name) => `\\p{scx=${name}}`)
    .join('')}]`;

const JOINING = scripts(
  'Arab Syrc Mong Nkoo Mand Adlm Deva Beng Guru Gujr Orya Taml Telu Knda Mlym Sinh Mymr Khmr Tibt',
);
const UNSPACED = scripts('Thai Laoo Khmr Mymr Tibt');
const RIGHT_TO_LEFT = scripts('Arab Hebr Syrc Thaa Nkoo');

// Each allows one character in its proper place, so that none can carry a run of hidden data.
const LEGITIMATE = [
  `(?<=\\u{1f3f4})(?:${['gbeng', 'gbsct', 'gbwls'].map(tags).join('|')})\\u{e007f}`,
  '(?<=\\p{Extended_Pictographic})[\\ufe0e\\ufe0f]',
  '(?<=[#*0-9])\\ufe0f(?=\\u20e3)',
  '(?<=\\p{Extended_Pictographic}[\\ufe0f\\p{Emoji_Modifier}]?)\\u200d(?=\\p{Extended_Pictographic})',
  `(?<=${JOINING})[\\u200c\\u200d]`,
  `(?<=${UNSPACED})\\u200b(?=${UNSPACED})`,
  `(?<=${RIGHT_TO_LEFT}[\\p{P} ]?)[\\u200e\\u200f\\u061c]|[\\u200e\\u200f\\u061c](?=${RIGHT_TO_LEFT})`,
  '(?<=\\p{Ideographic})[\\ufe00-\\ufe02\\u{e0100}-\\u{e011f}]',
  '(?<=\\p{sc=Mong})(?<!\\p{DI})[\\u180b-\\u180f]',
].join('|');
const SCAN = new RegExp(`(?=${SUSPECT.source})(?:(${LEGITIMATE})|([\\u{e0020}-\\u{e007e}]{1,4096})|.)`, 'gsu');

const NAMES: Record<string, string> = {
  '\u00ad': 'SHY',
  '\u200b': 'ZWSP',
  '\u200c': 'ZWNJ',
  '\u200d': 'ZWJ',
  '\u200e': 'LRM',
  '\u200f': 'RLM',
  '\u202a': 'LRE',
  '\u202b': 'RLE',
  '\u202c': 'PDF',
  '\u202d': 'LRO',
  '\u202e': 'RLO',
  '\u2060': 'WJ',
  '\u2066': 'LRI',
  '\u2067': 'RLI',
  '\u2068': 'FSI',
  '\u2069': 'PDI',
  '\ufeff': 'BOM',
};

function revealTags(text: string): TextPiece['reveal'] {
  const label = [...text].map((tag) => String.fromCodePoint(tag.codePointAt(0)! - 0xe0000)).join('');
  return { label: `hidden: ${label}`, description: 'Text written in invisible tag characters' };
}

function revealCharacter(text: string): TextPiece['reveal'] {
  const code = `U+${text.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')}`;
  return { label: NAMES[text] ?? code, description: `Invisible character ${code}` };
}

/** Splits text at the characters that a reader would not see. The pieces join to the same text. */
export function splitInvisible(text: string): TextPiece[] {
  if (!SUSPECT.test(text)) return [{ text }];
  const pieces: TextPiece[] = [];
  let end = 0;
  for (const { 0: found, 1: legitimate, 2: tagged, index } of text.matchAll(SCAN)) {
    if (legitimate) continue;
    if (index > end) pieces.push({ text: text.slice(end, index) });
    pieces.push({ text: found, reveal: tagged ? revealTags(found) : revealCharacter(found) });
    end = index + found.length;
  }
  if (end < text.length) pieces.push({ text: text.slice(end) });
  return pieces;
}

/** For places that take only a string, such as a title or a menu item. */
export function revealInvisible(text: string): string {
  return splitInvisible(text)
    .map((piece) => (piece.reveal ? `⟦${piece.reveal.label}⟧` : piece.text))
    .join('');
}
