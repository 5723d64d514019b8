import { Download } from 'lucide-react';
import type { ReactNode, Ref } from 'react';
import { concatBytes } from '../../shared/bytes';
import { formatBytes } from '../../shared/format';
import type { Choice, Labels } from '../../shared/media/choose-view';
import { VIEW_IDS, VIEWS, type ViewId } from '../../shared/media/views';
import { UserError } from '../../shared/user-error';
import { slicesOf } from '../host/slices';
import { CopyButton, IconButton, Select, UntrustedText } from '../ui';
import styles from './preview.module.css';
import { saveAs } from './save-content';
import type { Source } from './source';

const MOST_COPIED_BYTES = 16_000_000;
const MOST_LABEL_CHARACTERS = 300;

interface PreviewBarProps {
  source: Source;
  labels: Labels;
  choice: Choice;
  suggested: ViewId;
  onView(view: ViewId): void;
  /** Gets the element in which a viewer puts buttons of its own. */
  toolsRef: Ref<HTMLDivElement>;
  /** Stands last. */
  children: ReactNode;
}

export function PreviewBar({
  source,
  labels,
  choice,
  suggested,
  onView,
  toolsRef,
  children,
}: PreviewBarProps): ReactNode {
  const type = labels.mediaType || (choice.essence ?? (choice.binary ? 'unknown type' : 'text'));
  const detected = !labels.mediaType && labels.kind !== 'data' && choice.essence ? ' (detected)' : '';
  const options = VIEW_IDS.map((value) => ({
    value,
    label: VIEWS[value].label,
    hint: value === suggested ? 'suggested' : undefined,
  }));
  return (
    <div className={styles.bar}>
      {labels.filename && (
        <strong className="truncate">
          <UntrustedText text={labels.filename.slice(0, MOST_LABEL_CHARACTERS)} />
        </strong>
      )}
      <span className={styles.facts}>
        <UntrustedText text={`${type.slice(0, MOST_LABEL_CHARACTERS)}${detected} · ${formatBytes(source.size)}`} />
      </span>
      <div ref={toolsRef} className={styles.tools} />
      <Select label="View as" size="small" value={choice.view} options={options} onChange={onView} />
      <CopyButton label={choice.binary ? 'Copy as base64' : 'Copy'} text={() => textToCopy(source, choice)} />
      <IconButton icon={Download} label="Save as…" onClick={() => saveAs(source, labels)} />
      {children}
    </div>
  );
}

async function textToCopy(source: Source, { binary, charset }: Choice): Promise<string> {
  if (source.size > MOST_COPIED_BYTES) {
    throw new UserError(`More than ${formatBytes(MOST_COPIED_BYTES)} cannot be copied. Use Save as.`);
  }
  const bytes = concatBytes(await Array.fromAsync(slicesOf(source)));
  return binary ? bytes.toBase64() : new TextDecoder(charset).decode(bytes);
}
