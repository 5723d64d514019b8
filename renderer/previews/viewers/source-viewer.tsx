import type { ReactNode } from 'react';
import type { ViewId } from '../../../shared/media/views';
import { highlightLines } from '../highlight';
import { TextLines } from '../text-lines';
import type { ViewerProps } from '../viewer-props';

const LANGUAGES: Partial<Record<ViewId, string>> = { 'json-source': 'json', xml: 'xml', yaml: 'yaml' };

export default function SourceViewer(props: ViewerProps): ReactNode {
  const { view, language } = props.choice;
  return <TextLines {...props} draw={highlightLines} language={LANGUAGES[view] ?? language} />;
}
