import * as fc from 'fast-check';
import Papa from 'papaparse';
import { describe, expect, it } from 'vitest';
import { findPointer, JsonOutline, pointerOf, printNode } from '../../shared/media/json-outline';
import { JsonReader, MAX_JSON_DEPTH } from '../../shared/media/json-reader';
import { MarkdownBlocks, MOST } from '../../shared/media/markdown-blocks';
import { TableReader } from '../../shared/media/table-reader';
import { MAX_BLOCK_CHARACTERS, MAX_BLOCK_LINES, splitLines, TextBlocks } from '../../shared/media/text-blocks';

const SEEDED = { seed: 1 };
const pieceSize = fc.integer({ min: 1, max: 40 });
const textOf = (...units: string[]) =>
  fc.array(fc.constantFrom(...units), { maxLength: 400, size: 'max' }).map((parts) => parts.join(''));

function read<Reader extends { push(text: string): void }>(reader: Reader, text: string, size = text.length): Reader {
  for (let at = 0; at < text.length; at += size) reader.push(text.slice(at, at + size));
  return reader;
}

function isJson(text: string): boolean {
  try {
    return JSON.parse(text) !== undefined;
  } catch {
    return false;
  }
}

describe('JSON', () => {
  it('reads what JSON.parse reads, however it is cut', async () => {
    await fc.assert(
      fc.property(fc.json({ stringUnit: 'binary' }), pieceSize, (text, size) => {
        const { nodes, error, unfinished } = read(new JsonReader(), `${text}\n`, size);
        expect([error, unfinished]).toEqual([undefined, false]);
        expect(JSON.parse(printNode(nodes, 0))).toEqual(JSON.parse(text));
        nodes.forEach((_, node) => expect(findPointer(nodes, pointerOf(nodes, node))).toEqual({ node, exact: true }));
      }),
      SEEDED,
    );
  });

  it('refuses what JSON.parse refuses', async () => {
    const units = fc.constantFrom(...'{ } [ ] , : "a" " \\ 1 0 - . e true nul'.split(' '), ' ', '\n');
    await fc.assert(
      fc.property(fc.string({ unit: units, maxLength: 6 }), (text) => {
        const reader = read(new JsonReader(), `[${text}]`, 2);
        const accepted = !reader.error && !reader.unfinished && reader.roots === 1 && !reader.lastWord;
        expect(accepted).toBe(isJson(`[${text}]`));
      }),
      { ...SEEDED, numRuns: 3000 },
    );
  });

  it('keeps digits, order and repeated names', () => {
    const { nodes } = read(new JsonReader(), '{"b":1.0,"2":9007199254740993,"b":-0,"__proto__":1E+2}');
    const members = nodes.slice(1).map(({ key, text }) => `${key}=${text}`);
    expect(members).toEqual(['b=1.0', '2=9007199254740993', 'b=-0', '__proto__=1E+2']);
    expect(findPointer(nodes, '/b')).toEqual({ node: 3, exact: true });
    expect(findPointer(nodes, '/c/d')).toEqual({ node: 0, exact: false });
  });

  it('names the line of a fault, and stops at its depth limit', () => {
    expect(read(new JsonReader(), '{\r\n"a": 1,\r\n}').error).toBe('line 3: a comma stands before the closing bracket');
    expect(read(new JsonReader(), '[NaN]').error).toBe('line 1: “NaN” is not a JSON value');
    const deep = read(new JsonReader(), '['.repeat(1e6));
    expect([deep.nodes.length, deep.limit]).toEqual([MAX_JSON_DEPTH + 1, expect.stringContaining('nesting')]);
  });

  it('gives a row to each node that no collapsed node hides', async () => {
    await fc.assert(
      fc.property(fc.array(fc.jsonValue()), fc.array(fc.nat()), (value, picks) => {
        const { nodes } = read(new JsonReader(), JSON.stringify(value).slice(0, -1));
        const collapsed = new Set(picks.map((pick) => pick % nodes.length));
        const shown = (node: number): boolean => {
          const { parent } = nodes[node]!;
          return parent < 0 || (!collapsed.has(parent) && shown(parent));
        };
        const expected = [...nodes.keys()].filter(shown);
        const outline = new JsonOutline(nodes, collapsed);
        expect(Array.from({ length: outline.count }, (_, row) => outline.nodeAt(row))).toEqual(expected);
        expect(expected.map((node) => outline.rowOf(node))).toEqual([...expected.keys()]);
      }),
      SEEDED,
    );
  });
});

describe('tables', () => {
  const rowsOf = (table: TableReader) => Array.from({ length: table.count }, (_, row) => table.row(row));

  it('reads back any cells with any delimiter and line ending, however it is cut', async () => {
    const cell = fc.string({ unit: fc.constantFrom('a', '1,5', ';', '"', '\n', ' ', 'é'), maxLength: 4 });
    const rows = fc.array(fc.tuple(cell, cell, cell), { minLength: 1 });
    const format = fc.record({
      delimiter: fc.constantFrom(',', ';', '\t'),
      newline: fc.constantFrom('\n', '\r\n', '\r'),
    });
    await fc.assert(
      fc.property(rows, format, pieceSize, (given, config, size) => {
        const table = [...Array.from({ length: 400 }, () => ['x'.repeat(40), 'y', 'z']), ...given];
        const text = Papa.unparse(table, config);
        const reader = read(read(new TableReader(','), text.slice(0, 17_000), 5000), text.slice(17_000), size);
        expect([rowsOf(reader), reader.badQuote]).toEqual([table, undefined]);
      }),
      { ...SEEDED, numRuns: 40 },
    );
  });

  it.each([
    ['decimal commas', 'stop;km\nHut;4,50\nGap;8,60', 0],
    ['a title', 'Stops, by distance\n\nstop;km\nHut;4,50\nGap;8,60\n', 1],
    ['a padded title', 'Stops;\r\n;\r\nstop;km\r\nHut;4,50\r\nGap;8,60\r\n', 2],
    ['Excel’s sep line', 'sep=;\nstop;km\nHut;4,50\nGap;8,60', 0],
  ])('reads semicolons with %s', (_, text, header) => {
    const table = read(new TableReader(','), text, 3);
    expect(table.header).toBe(header);
    expect(
      rowsOf(table)
        .slice(header)
        .map((row) => row.join('/')),
    ).toEqual(['stop/km', 'Hut/4,50', 'Gap/8,60']);
  });

  it('stops in a row that never ends', () => {
    const table = read(new TableReader(','), `a,b\n${'1,'.repeat(1e6)}`, 65_536);
    expect([table.endsInLongRow, table.count]).toEqual([true, 2]);
    expect(table.columns).toBeLessThan(200_000);
  });

  it('finds the row of an unclosed quote', () => {
    expect(read(new TableReader(','), 'a,b\n\n1,2\n3,"4\n5,6').badQuote).toBe(2);
  });
});

describe('text blocks', () => {
  it('are small, lose nothing and number their lines', async () => {
    const texts = textOf('\n', '\r\n', '\r', '\n\nword', '🥾'.repeat(700), 'x'.repeat(999), 'a b');
    await fc.assert(
      fc.property(texts, fc.integer({ min: 50, max: 9000 }), (text, size) => {
        let before = '';
        for (const block of read(new TextBlocks(), text, size).blocks) {
          expect(block.text.length).toBeLessThanOrEqual(MAX_BLOCK_CHARACTERS);
          expect(splitLines(block.text).length).toBeLessThanOrEqual(MAX_BLOCK_LINES);
          expect(block.text).not.toMatch(/^[\udc00-\udfff]/);
          expect(block.line).toBe(before.split(/\r\n?|\n/).length);
          before += block.text;
        }
        expect(before).toBe(text);
      }),
      { ...SEEDED, numRuns: 40 },
    );
  });
});

describe('Markdown blocks', () => {
  const blocksOf = (text: string, size?: number) => {
    const reader = read(new MarkdownBlocks(), text, size);
    return Array.from({ length: reader.count }, (_, index) => reader.at(index));
  };

  it('are small, lose nothing and do not depend on the chunks', async () => {
    const texts = textOf(
      '\n',
      '\r\n',
      '\n\n',
      '```\n',
      '- item\n',
      '|a|b|\n',
      '|-|-|\n',
      'word '.repeat(90),
      'x'.repeat(999),
    );
    await fc.assert(
      fc.property(texts, pieceSize, (text, size) => {
        const blocks = blocksOf(text, size);
        expect(blocks).toEqual(blocksOf(text));
        expect(blocks.map((block) => block.text).join('')).toBe(text.replaceAll('\r\n', '\n'));
        expect(Math.max(...blocks.map((block) => block.text.length))).toBeLessThanOrEqual(3 * MOST);
      }),
      { ...SEEDED, numRuns: 40 },
    );
  });

  it('reopen a long fence or table', () => {
    const leads = (text: string) => new Set(blocksOf(text).map(({ lead }) => lead));
    expect(leads(`\`\`\`py\n${'x = 1\n\n'.repeat(2000)}`)).toEqual(new Set(['', '```py\n']));
    expect(leads(`a|b\n-|-\n${'1|2\n'.repeat(3000)}`)).toEqual(new Set(['', 'a|b\n-|-\n']));
  });

  it('share link definitions', () => {
    const reader = read(new MarkdownBlocks(), `[map]: https://example.org/map\n[hut]: https://example.org/hut\n`);
    expect(reader.definitionsFor('See [the map][Map].')).toBe('[map]: https://example.org/map\n');
  });
});
