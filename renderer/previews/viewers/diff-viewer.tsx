import type { ReactNode } from 'react';
import { splitLines } from '../../../shared/media/text-blocks';
import { UntrustedText } from '../../ui';
import { TextLines } from '../text-lines';
import type { ViewerProps } from '../viewer-props';

const CHANGES: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'hunk' };

export default function DiffViewer(props: ViewerProps): ReactNode {
  return <TextLines {...props} draw={drawDiff} />;
}

function drawDiff(text: string): ReactNode[] {
  const lines = splitLines(text);
  // A removed SQL comment also begins with three dashes, so file names count only as a pair.
  const namesFiles = (at: number): boolean => !!lines[at]?.startsWith('--- ') && !!lines[at + 1]?.startsWith('+++ ');
  return lines.map((line, index) => {
    const isHead = /^(?:diff|index) /.test(line) || namesFiles(index) || namesFiles(index - 1);
    return (
      <span key={index} data-change={isHead ? 'head' : CHANGES[line[0]!]}>
        <UntrustedText text={line} />
      </span>
    );
  });
}
