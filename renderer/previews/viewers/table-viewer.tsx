import { useState, type ReactNode } from 'react';
import { formatCount } from '../../../shared/format';
import { MAX_ROW_CHARACTERS, MAX_TABLE_ROWS, TableReader } from '../../../shared/media/table-reader';
import { classes, Pending, VirtualList } from '../../ui';
import styles from '../data.module.css';
import { Detail, DETAIL_CHARACTERS, RowText } from '../detail';
import frame from '../preview.module.css';
import { Remark } from '../remark';
import { rowsHeight } from '../rows-height';
import { useTextReader } from '../use-reader';
import type { ViewerProps } from '../viewer-props';

const ROW_HEIGHT = 26;
const MOST_COLUMNS = 1000;
const SAMPLED_ROWS = 100;
const CHARACTER_WIDTH = 7.6;
const CELL_PADDING = 26;
const NUMERIC = /^[-+(]?[$€£]?\d[\d.,' ]*(?:[eE][-+]?\d+)?[%)]?$/;
const DELIMITERS: Record<string, string> = { ',': 'commas', ';': 'semicolons', '\t': 'tabs', '|': 'bars' };

interface Column {
  index: number;
  left: number;
  width: number;
  numeric: boolean;
}

/** CSV and TSV. Rows and columns exist only while in view. */
export default function TableViewer(props: ViewerProps): ReactNode {
  const { source, limit, choice, growing, compact } = props;
  const reading = useTextReader(props, () => new TableReader(choice.view === 'tsv' ? '\t' : ','));
  const [selected, setSelected] = useState<number>();
  const [scrollLeft, setScrollLeft] = useState(0);
  const { reader: table, loaded, done, error } = reading;
  if (error || loaded === 0) return <Pending error={error} />;

  const { header, badQuote, delimiter } = table;
  const count = Math.max(0, table.count - header - 1);
  const names = table.row(header);
  const title = Array.from({ length: header }, (_, row) => table.row(row).join(' ').trim()).filter(Boolean);
  const gutter = String(count).length * CHARACTER_WIDTH + CELL_PADDING;
  const columns = layOut(table, gutter);
  const last = columns.at(-1);
  const inView = columns.filter(({ left, width }) => left + width > scrollLeft && left < scrollLeft + innerWidth);
  const ended = done && !growing && source.size <= limit;
  const long = (selected === undefined ? [] : table.row(header + 1 + selected))
    .slice(0, MOST_COLUMNS)
    .map((cell, column): [string, string] => [names[column] ?? '', cell])
    .filter(([, cell], column) => cell.includes('\n') || widthOf(cell.length) > columns[column]!.width);

  const cells = (row: string[], role: string): ReactNode =>
    inView.map(({ index, left, width, numeric }) => (
      <span key={index} role={role} className={classes(styles.cell, numeric && styles.numeric)} style={{ left, width }}>
        <RowText text={row[index] ?? ''} />
      </span>
    ));

  return (
    <>
      {ended && badQuote !== undefined && (
        <Remark
          tone="warning"
          text={`${badQuote > header ? `Row ${formatCount(badQuote - header)}` : 'The header'} has a stray or unclosed quote, so its cells may be split wrongly.`}
        />
      )}
      {table.count === MAX_TABLE_ROWS && <Remark text={`These are the first ${formatCount(MAX_TABLE_ROWS)} rows.`} />}
      {table.endsInLongRow && (
        <Remark text={`The table stops in a row of over ${formatCount(MAX_ROW_CHARACTERS)} characters.`} />
      )}
      {table.columns > MOST_COLUMNS && <Remark text={`These are the first ${formatCount(MOST_COLUMNS)} columns.`} />}
      {title.length > 0 && (
        <p className={styles.title}>
          <RowText text={title.join(' · ')} />
        </p>
      )}
      <VirtualList
        role="grid"
        label="Table"
        aria-rowcount={count + 1}
        style={rowsHeight(compact, count + 1, ROW_HEIGHT)}
        count={count}
        rowHeight={ROW_HEIGHT}
        contentWidth={last && last.left + last.width}
        selected={selected}
        onSelect={setSelected}
        onScrollCapture={({ currentTarget }) => setScrollLeft(currentTarget.scrollLeft)}
        header={
          <div role="row" className={styles.head}>
            {cells(names, 'columnheader')}
          </div>
        }
        rowProps={(row) => ({
          role: 'row',
          className: styles.record,
          'aria-rowindex': row + 2,
          'aria-posinset': undefined,
          'aria-setsize': undefined,
          'data-number': row + 1,
        })}
        renderRow={(row) => cells(table.row(header + 1 + row), 'gridcell')}
      />
      {long.length > 0 && <Detail entries={long} />}
      {!compact && (
        <div className={frame.footer}>
          <span className={frame.facts}>
            {formatCount(count, 'row')} · {formatCount(table.columns, 'column')}
            {table.columns > 1 && ` · separated by ${DELIMITERS[delimiter] ?? delimiter}`}
          </span>
        </div>
      )}
    </>
  );
}

function widthOf(characters: number): number {
  return Math.ceil(characters * CHARACTER_WIDTH) + CELL_PADDING;
}

/** Sizes the columns by the first rows and the last, where counters and totals are longest. */
function layOut(table: TableReader, gutter: number): Column[] {
  const { header, count } = table;
  const sampled = Math.min(count - header - 1, SAMPLED_ROWS);
  const rows = Array.from({ length: sampled }, (_, row) => table.row(header + 1 + row));
  if (sampled > 0) rows.push(table.row(count - 1));
  let left = gutter;
  return Array.from({ length: Math.min(table.columns, MOST_COLUMNS) }, (_, index) => {
    const values = rows.map((row) => row[index] ?? '').filter(Boolean);
    const longest = Math.max(4, table.row(header)[index]?.length ?? 0, ...values.map(({ length }) => length));
    const width = widthOf(Math.min(longest, DETAIL_CHARACTERS));
    left += width;
    return { index, left: left - width, width, numeric: values.length > 0 && values.every((v) => NUMERIC.test(v)) };
  });
}
