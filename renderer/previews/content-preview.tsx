import type { ReactNode } from 'react';
import type { ViewId } from '../../shared/media/views';
import type { Content } from '../../shared/recording/views';
import { Preview } from './preview';
import { recordedSource } from './source';
import { UrlPart } from './url-part';

interface ContentPreviewProps {
  recordingId: string;
  content: Content;
  /** The viewer to start with, in place of the one that the content suggests. */
  view?: ViewId;
  /** A JSON pointer to reveal in the JSON tree. */
  pointer?: string;
  /** Natural height up to a cap, and a quiet bar. Otherwise the preview fills its parent. */
  compact?: boolean;
}

export function ContentPreview({ recordingId, content, ...options }: ContentPreviewProps): ReactNode {
  function show(shown: Content): ReactNode {
    const source = recordedSource(recordingId, shown);
    return (
      <Preview
        key={`${source.key} ${options.view}`}
        recordingId={recordingId}
        source={source}
        labels={shown}
        {...options}
      />
    );
  }
  if (content.kind !== 'url') return show(content);
  return <UrlPart key={`${recordingId} ${content.url}`} recordingId={recordingId} part={content} show={show} />;
}
