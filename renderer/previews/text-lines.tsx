import { memo, useDeferredValue, type ComponentType, type ReactNode } from 'react';
import { formatCount } from '../../shared/format';
import { MAX_TEXT_LINES, splitLines, TextBlocks, type TextBlock } from '../../shared/media/text-blocks';
import { VIEWS } from '../../shared/media/views';
import { classes, Pending, UntrustedText } from '../ui';
import { BlockList } from './block-list';
import { Remark } from './remark';
import styles from './text.module.css';
import { useTextReader } from './use-reader';
import type { ViewerProps } from './viewer-props';

const LINE_HEIGHT = 19;
const LIKELY_COLUMNS = 90;

/** Draws each line of a block. */
type DrawLines = (text: string, language?: string) => ReactNode[];

interface TextLinesProps extends ViewerProps {
  draw: DrawLines;
  language?: string;
  /** Set in the interface's font, without line numbers. */
  prose?: boolean;
  keepMark?: boolean;
}

/** What all line-by-line viewers share: reading, wrapping, numbering, and drawing only the lines in view. */
export function TextLines({ draw, language, prose, keepMark, ...props }: TextLinesProps): ReactNode {
  const { reader, loaded, error } = useTextReader(props, () => new TextBlocks(), keepMark);
  if (error || loaded === 0) return <Pending error={error} />;
  const { blocks } = reader;
  const digits = String(blocks.at(-1)!.line + 99).length;

  function estimate(index: number): number {
    const { text, line } = blocks[index]!;
    const lines = blocks[index + 1] ? blocks[index + 1]!.line - line : splitLines(text).length;
    return LINE_HEIGHT * Math.max(lines, Math.ceil(text.length / LIKELY_COLUMNS), 1);
  }

  return (
    <>
      {reader.full && <Remark text={`These are the first ${formatCount(MAX_TEXT_LINES)} lines.`} />}
      <BlockList
        label={VIEWS[props.choice.view].label}
        className={classes(styles.lines, prose ? styles.prose : styles.numbered)}
        count={blocks.length}
        estimate={estimate}
        growing={props.growing}
        startsAtEnd={props.compact}
        renderBlock={(index) => <Block {...blocks[index]!} {...{ draw, language, digits }} />}
      />
    </>
  );
}

export function drawPlainLines(text: string): ReactNode[] {
  return splitLines(text).map((line, index) => <UntrustedText key={index} text={line} />);
}

const Block: ComponentType<TextBlock & { draw: DrawLines; language?: string; digits: number }> = memo(
  ({ text, line, continued, draw, language, digits }) => {
    // Colours follow in a render that can be interrupted, so that scrolling never waits for them.
    const coloured = useDeferredValue(true, language === undefined);
    return (
      <div style={{ ['--digits' as string]: digits }}>
        {draw(text, coloured ? language : undefined).map((drawn, index) => (
          <div key={index} className={styles.line} data-line={index === 0 && continued ? '' : line + index}>
            {drawn}
          </div>
        ))}
      </div>
    );
  },
);
