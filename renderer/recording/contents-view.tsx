import { ChevronLeft, ChevronRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Content } from '../../shared/recording/views';
import { ContentPreview } from '../previews/content-preview';
import { IconButton, revealInvisible, Select } from '../ui';
import { sizeLabel } from './describe-contents';
import styles from './recording.module.css';

const NEARBY = 50;

/** One content fills the pane. Of several, the user picks which. */
export function ContentsView({ recordingId, contents }: { recordingId: string; contents: Content[] }): ReactNode {
  const [picked, setPicked] = useState(0);
  const index = Math.min(picked, contents.length - 1);
  const first = Math.max(0, index - NEARBY);
  const options = contents.slice(first, index + NEARBY).map((content, position) => ({
    value: String(first + position),
    label: `${first + position + 1} of ${contents.length} · ${revealInvisible(content.filename ?? content.mediaType ?? content.kind)}`,
    hint: sizeLabel([content]),
  }));
  return (
    <>
      {contents.length > 1 && (
        <div className={styles.toolbar}>
          <IconButton
            icon={ChevronLeft}
            label="Previous part"
            disabled={index === 0}
            onClick={() => setPicked(index - 1)}
          />
          <IconButton
            icon={ChevronRight}
            label="Next part"
            disabled={index === contents.length - 1}
            onClick={() => setPicked(index + 1)}
          />
          <Select
            label="Part"
            size="small"
            value={String(index)}
            options={options}
            onChange={(value) => setPicked(Number(value))}
          />
        </div>
      )}
      <div className="fill">
        <ContentPreview key={index} recordingId={recordingId} content={contents[index]!} />
      </div>
    </>
  );
}
