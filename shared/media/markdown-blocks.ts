import { createLineFeeds } from './line-feeds';
import { cutInLine } from './text-blocks';

/** A block ends at the first break between paragraphs after this many characters. */
const ENOUGH = 1000;
/** Past this it ends even inside a list, table or fence, so that parsing one block never stalls the window. */
export const MOST = 3000;
/** A line costs the parser about as much as this many characters. */
const LINE_WEIGHT = 15;

const FENCE = /^(\s*)(?:(?:[-*+]|\d+[.)]) +)?(`{3,}(?=[^`]*$)|~{3,})/;
const LIST_ITEM = /^(?:[-*+]|\d{1,9}[.)])\s/;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[ \t|:-]+\n$/;
const DEFINITION = /^ {0,3}\[([^\]^][^\]]{0,200})\]:[ \t]*\S{1,500}(?:[ \t]+["'(].{0,200})?\n$/;
const FOOTNOTE = /^ {0,3}\[(\^[^\s[\]]{1,200})\]:/;

export interface MarkdownBlock {
  text: string;
  /** What reopens the fence or table in which the previous block was cut. */
  lead: string;
}

/** Cuts arriving Markdown into blocks that parse on their own. Finished blocks never change. */
export class MarkdownBlocks {
  private readonly finished: MarkdownBlock[] = [];
  private readonly definitions = new Map<string, string>();
  private readonly lineFeeds = createLineFeeds();
  private current: MarkdownBlock = { text: '', lead: '' };
  private weight = 0;
  private partial = '';
  private previous = '';
  private fence?: { marks: string; opening: string };
  private tableHead = '';

  get count(): number {
    return this.finished.length + 1;
  }

  at(index: number): MarkdownBlock {
    return this.finished[index] ?? { ...this.current, text: this.current.text + this.partial };
  }

  /** The definitions of links and footnotes, from anywhere in the text, that a block refers to. */
  definitionsFor(text: string): string {
    if (this.definitions.size === 0) return '';
    const labels = new Set(text.toLowerCase().match(/(?<=\[)[^[\]]+(?=\])/g));
    return [...labels].map((label) => this.definitions.get(label) ?? '').join('');
  }

  push(more: string): void {
    const text = this.partial + this.lineFeeds(more);
    let at = 0;
    for (;;) {
      const window = text.slice(at, at + MOST + 1);
      const length = window.indexOf('\n') + 1 || (window.length > MOST ? cutInLine(window, MOST) : 0);
      if (length === 0) break;
      this.addLine(window.slice(0, length));
      at += length;
    }
    this.partial = text.slice(at);
  }

  private addLine(line: string): void {
    const { weight } = this;
    const startsAfresh = !this.fence && this.previous.trim() === '' && /^\S/.test(line);
    const startsItem = !this.fence && LIST_ITEM.test(line);
    const isRule = !this.fence && TABLE_RULE.test(line);
    const closesFence = this.fence && line.trim().startsWith(this.fence.marks) && /^\s*(?:`+|~+)\s*$/.test(line);
    if (line.trim() === '') this.tableHead = '';

    const atBreak = startsItem ? weight > MOST * 0.8 : startsAfresh && weight > ENOUGH;
    // A table's rule stays with its header, and a closing fence with its code.
    const tooLong = weight > 0 && weight + line.length > (isRule || closesFence ? 2 * MOST : MOST);
    if (atBreak || tooLong) {
      this.finished.push(this.current);
      this.current = { text: '', lead: this.fence?.opening ?? this.tableHead };
      this.weight = 0;
    }
    this.current.text += line;
    this.weight += line.length + (this.fence ? 0 : LINE_WEIGHT);

    if (closesFence) this.fence = undefined;
    else if (isRule) this.tableHead ||= this.previous + line;
    else if (!this.fence) this.noteOpening(line);
    this.previous = line;
  }

  private noteOpening(line: string): void {
    const fence = FENCE.exec(line);
    if (fence) this.fence = { marks: fence[2]!, opening: line.slice(line.indexOf(fence[2]!)) };
    const label = DEFINITION.exec(line)?.[1]?.toLowerCase();
    if (label && !this.definitions.has(label)) this.definitions.set(label, line);
    // A footnote is shown where it is written, so a block that calls it needs only to know that it exists.
    const footnote = FOOTNOTE.exec(line)?.[1]?.toLowerCase();
    if (footnote) this.definitions.set(footnote, `[${footnote}]:\n\n[end of a footnote]: .\n`);
  }
}
