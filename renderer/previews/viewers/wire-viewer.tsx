import type { ReactNode } from 'react';
import { splitLines } from '../../../shared/media/text-blocks';
import { UntrustedText } from '../../ui';
import { TextLines } from '../text-lines';
import type { ViewerProps } from '../viewer-props';

/** Text as it crossed the wire, with its byte-order mark and the ending of each line. */
export default function WireViewer(props: ViewerProps): ReactNode {
  return <TextLines {...props} draw={drawEndings} keepMark />;
}

function drawEndings(text: string): ReactNode[] {
  return splitLines(text).map((line, index) => {
    const body = line.replace(/[\r\n]+$/, '');
    const ending = line.slice(body.length).replace('\r', 'CR').replace('\n', 'LF');
    return (
      <span key={index}>
        <UntrustedText text={body} />
        {ending && <span data-ending>{ending}</span>}
      </span>
    );
  });
}
