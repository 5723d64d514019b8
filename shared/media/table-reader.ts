import Papa from 'papaparse';
import { createLineFeeds } from './line-feeds';

export const MAX_TABLE_ROWS = 1_000_000;
/** An unfinished row is parsed again with each piece, so its length needs a limit. */
export const MAX_ROW_CHARACTERS = 250_000;
/** The delimiter is settled once this many characters have arrived. */
const SAMPLE = 16_384;
// On a tie the comma loses, because it also stands in decimals and sentences.
const DELIMITERS = ['\t', ';', ',', '|'];

/** Reads CSV or TSV as it arrives. Every cell stays the text that was sent. */
export class TableReader {
  delimiter = ',';
  columns = 0;
  private rows: string[][] = [];
  private lastRows: string[][] = [];
  private pending = '';
  private settled = false;
  private badQuoteRow?: number;
  private lastBadQuoteRow?: number;
  private readonly lineFeeds = createLineFeeds();

  constructor(private readonly preferred: string) {}

  get count(): number {
    return Math.min(this.rows.length + this.lastRows.length, MAX_TABLE_ROWS);
  }

  get endsInLongRow(): boolean {
    return this.pending.length > MAX_ROW_CHARACTERS;
  }

  /** The index of the first row with a quote that is stray or never closed. */
  get badQuote(): number | undefined {
    return this.badQuoteRow ?? this.lastBadQuoteRow;
  }

  /** The first row that fills several cells. Rows above it are a title. */
  get header(): number {
    for (let index = 0; index < Math.min(this.count, 10); index++) {
      const row = this.row(index);
      const indexed = row.length === 2 && row[0] === '' && row[1] !== '';
      if (indexed || row.filter(Boolean).length > 1) return index;
    }
    return 0;
  }

  row(index: number): string[] {
    return this.rows[index] ?? this.lastRows[index - this.rows.length] ?? [];
  }

  push(more: string): void {
    if (this.rows.length >= MAX_TABLE_ROWS || this.endsInLongRow) return;
    this.pending += this.lineFeeds(more);
    let text = this.pending;
    if (!this.settled) {
      // Excel names the delimiter on a line of its own.
      const named = /^"?sep=(.)"?\n/i.exec(text);
      text = text.slice(named?.[0].length);
      this.delimiter = named?.[1] ?? guessDelimiter(text.slice(0, SAMPLE), this.preferred);
      this.settled = text.length >= SAMPLE;
      this.columns = 0;
    }
    if (this.settled) {
      const whole = this.parse(text, true);
      this.badQuoteRow ??= whole.badQuoteRow;
      for (const row of whole.rows) this.rows.push(row);
      text = this.pending = text.slice(whole.cursor);
    }
    ({ rows: this.lastRows, badQuoteRow: this.lastBadQuoteRow } = this.parse(text, false));
  }

  private parse(text: string, wholeRowsOnly: boolean): { rows: string[][]; cursor: number; badQuoteRow?: number } {
    const { data, errors, meta } = parseRows(text, this.delimiter, wholeRowsOnly);
    const rows = data.filter(isFilled);
    for (const row of rows) this.columns = Math.max(this.columns, row.length);
    const bad = errors.find(({ row }) => row !== undefined && row < data.length)?.row;
    const badQuoteRow = bad === undefined ? bad : this.rows.length + data.slice(0, bad).filter(isFilled).length;
    return { rows, cursor: meta.cursor, badQuoteRow };
  }
}

function parseRows(text: string, delimiter: string, wholeRowsOnly: boolean): Papa.ParseResult<string[]> {
  return new Papa.Parser({ delimiter, newline: '\n' }).parse(text, 0, wholeRowsOnly) as Papa.ParseResult<string[]>;
}

function isFilled(row: string[]): boolean {
  return row.length > 1 || row[0]?.trim() !== '';
}

/** The delimiter that gives the most rows of one width. Papa Parse's own guess is misled by a title or decimal commas. */
function guessDelimiter(sample: string, preferred: string): string {
  let best = { delimiter: preferred, rows: 0 };
  for (const delimiter of DELIMITERS) {
    const widths = new Map<number, number>();
    for (const { length } of parseRows(sample, delimiter, false).data) {
      if (length > 1) widths.set(length, (widths.get(length) ?? 0) + 1);
    }
    const rows = Math.max(0, ...widths.values());
    if (rows > best.rows) best = { delimiter, rows };
  }
  return best.delimiter;
}
