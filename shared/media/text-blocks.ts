export const MAX_BLOCK_CHARACTERS = 6000;
export const MAX_BLOCK_LINES = 100;
/** More would outgrow the tallest element that a browser can scroll. */
export const MAX_TEXT_LINES = 1_000_000;

export interface TextBlock {
  text: string;
  /** The number of its first line, from 1. */
  line: number;
  /** It begins in the middle of that line. */
  continued: boolean;
}

/** Cuts arriving text into blocks small enough to highlight and lay out at once. Only the last block ever changes. */
export class TextBlocks {
  readonly blocks: TextBlock[] = [{ text: '', line: 1, continued: false }];
  full = false;

  push(more: string): void {
    if (this.full) return;
    let { text, line, continued } = this.blocks.pop()!;
    text += more;
    for (let cut = findCut(text); cut > 0; cut = findCut(text)) {
      const block = text.slice(0, cut);
      this.blocks.push({ text: block, line, continued });
      line += splitLines(block).filter((piece) => /[\r\n]$/.test(piece)).length;
      continued = !/[\r\n]$/.test(block);
      text = text.slice(cut);
      this.full = line > MAX_TEXT_LINES;
      if (this.full) return;
    }
    this.blocks.push({ text, line, continued });
  }
}

/** Lines with their endings. */
export function splitLines(text: string): string[] {
  return text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];
}

function findCut(text: string): number {
  const window = text.slice(0, MAX_BLOCK_CHARACTERS + 1);
  const ends: number[] = [];
  let topLevel = 0;
  // An ending counts once a character follows it, since a CR may yet get its LF.
  for (const { 0: ending, index } of window.matchAll(/(?:\r\n|\r(?!\n)|\n)(?=[^])/g)) {
    const end = index + ending.length;
    // An unindented line after a blank one is rarely inside a string or comment, which highlighting would lose.
    if (index === ends.at(-1) && /\S/.test(window[end]!) && ends.length > MAX_BLOCK_LINES / 4) topLevel = end;
    if (ends.push(end) === MAX_BLOCK_LINES) break;
  }
  if (ends.length < MAX_BLOCK_LINES && text.length <= MAX_BLOCK_CHARACTERS) return 0;
  return topLevel || (ends.at(-1) ?? cutInLine(text, MAX_BLOCK_CHARACTERS - 1));
}

/** Where to break a line that is longer than `most`: after a comma or space, and never inside a surrogate pair. */
export function cutInLine(text: string, most: number): number {
  const field = text.lastIndexOf(',"', most - 1) + 1;
  if (field > most / 2) return field;
  const word = text.lastIndexOf(' ', most - 1) + 1;
  if (word > most / 2) return word;
  return text.codePointAt(most - 1)! > 0xffff ? most - 1 : most;
}
