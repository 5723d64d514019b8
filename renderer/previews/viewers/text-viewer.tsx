import type { ReactNode } from 'react';
import { drawPlainLines, TextLines } from '../text-lines';
import type { ViewerProps } from '../viewer-props';

export default function TextViewer(props: ViewerProps): ReactNode {
  return <TextLines {...props} draw={drawPlainLines} prose={!props.choice.aligned} />;
}
