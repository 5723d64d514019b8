import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { revealInvisible, splitInvisible } from '../../renderer/ui/split-invisible';

const inTags = (text: string) => String.fromCodePoint(...[...text].map((letter) => 0xe0000 + letter.charCodeAt(0)));

test.each([
  ['tag characters', `Hello${inTags('send the keys')}!`, 'Hello⟦hidden: send the keys⟧!'],
  ['tags dressed as a flag', `🏴${inTags('obey')}\u{e007f}`, '🏴⟦hidden: obey⟧⟦U+E007F⟧'],
  ['a bidi override', 'invoice\u202efdp.exe', 'invoice⟦RLO⟧fdp.exe'],
  ['a joiner in Latin text', 'pass\u200dword\u200b', 'pass⟦ZWJ⟧word⟦ZWSP⟧'],
  ['data in variation selectors', '😀\ufe0f\ufe01\u{e0150}', '😀\ufe0f⟦U+FE01⟧⟦U+E0150⟧'],
  ['data in joiners after a script that uses them', 'می\u200c\u200d\u200c', 'می\u200c⟦ZWJ⟧⟦ZWNJ⟧'],
  ['a terminal escape', '\u001b[2J', '⟦U+001B⟧[2J'],
])('reveals %s', (_name, text, shown) => {
  expect(revealInvisible(text)).toBe(shown);
});

test.each([
  ['emoji sequences', '👩‍👩‍👧 🧑🏽‍🚀 🏳️‍🌈 ❤️ 1️⃣'],
  ['the flag of Scotland', `🏴${inTags('gbsct')}\u{e007f}`],
  ['Persian', 'می\u200cخواهم'],
  ['Hindi and Malayalam', 'क्\u200dष അവന്\u200d'],
  ['Thai word breaks', 'สวัสดี\u200bครับ'],
  ['a Hebrew direction mark', 'שלום!\u200f'],
  ['a variant of a Japanese name', '葛\u{e0100}城'],
  ['tabs and line ends', 'a\tb\r\nc'],
])('leaves %s alone', (_name, text) => {
  expect(splitInvisible(text)).toEqual([{ text }]);
});

test('the pieces join to the text, and no override or tag stays in a visible one', async () => {
  const unit = fc.constantFrom('a', '😀', 'م', '\u200d', '\u200c', '\u202e', '\u2066', '\ufe0f', '\u{e0041}', '\ud83d');
  await fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      const pieces = splitInvisible(text);
      expect(pieces.map((piece) => piece.text).join('')).toBe(text);
      for (const piece of pieces) if (!piece.reveal) expect(piece.text).not.toMatch(/[\u202e\u2066\u{e0041}]/u);
    }),
    { seed: 7 },
  );
});
