import { Maximize2, Minimize2 } from 'lucide-react';
import { Dialog } from 'radix-ui';
import { useState, type ReactNode } from 'react';
import { formatBytes } from '../../shared/format';
import { chooseView, type Choice, type Labels } from '../../shared/media/choose-view';
import { HEAD_BYTES } from '../../shared/media/sniff';
import { VIEWS, type ViewId } from '../../shared/media/views';
import { Button, classes, ErrorBoundary, IconButton, Modal, Pending } from '../ui';
import { decodeAgain } from './decode-again';
import { PreviewBar } from './preview-bar';
import styles from './preview.module.css';
import { Remark } from './remark';
import type { Source } from './source';
import { useAwaited } from './use-awaited';
import { useGrowing } from './use-growing';
import { useBlobParts } from './use-reader';
import { Viewer } from './viewer-table';

interface PreviewProps {
  recordingId: string;
  source: Source;
  labels: Labels & { problem?: string };
  view?: ViewId;
  pointer?: string;
  compact?: boolean;
  /** Set when the source is the second decode of another. */
  onUndoDecode?(): void;
  /** Set when this is the enlarged copy of another. */
  onShrink?(): void;
}

/** One source in the viewer that suits it. Another source needs another key. */
export function Preview(props: PreviewProps): ReactNode {
  const { source, labels, pointer, compact = false, onUndoDecode, onShrink } = props;
  const [picked, setPicked] = useState<ViewId>();
  const [decodes, setDecodes] = useState(false);
  const [enlarged, setEnlarged] = useState(false);
  const [tools, setTools] = useState<HTMLElement | null>(null);
  const growing = useGrowing(props.recordingId, source.size);
  const head = useBlobParts(source, HEAD_BYTES);
  const sniffed = useAwaited(
    head.loaded > 0 || head.done ? `${head.loaded} ${labels.mediaType} ${labels.filename}` : undefined,
    async () => chooseView(labels, new Uint8Array(await new Blob(head.reader).arrayBuffer())),
  );
  const decoded = useAwaited(decodes ? source.size : undefined, (_, signal) => decodeAgain(source, signal));
  const suggested = sniffed.value;

  if (!suggested) return <Pending error={head.error ?? sniffed.error} />;
  if (decodes && decoded.value) {
    const inner = { ...props, source: decoded.value, labels: { ...labels, kind: 'raw' as const } };
    return <Preview key={decoded.value.key} {...inner} onUndoDecode={() => setDecodes(false)} />;
  }

  const wanted = picked ?? firstView(props, suggested);
  const view = source.size > VIEWS[wanted].limit ? (VIEWS[wanted].fallback ?? wanted) : wanted;
  const { limit } = VIEWS[view];
  const choice = { ...suggested, view, guessed: suggested.guessed && !picked };
  const isProse = labels.kind === 'text' && !labels.filename && ['text', 'markdown'].includes(suggested.view);
  const decodeButton = (
    <Button size="small" busy={decodes && !decoded.error} onClick={() => setDecodes(true)}>
      Decode again
    </Button>
  );
  const undoButton = (
    <Button size="small" onClick={onUndoDecode}>
      Show as sent
    </Button>
  );

  return (
    <div
      className={classes(styles.preview, compact ? styles.compact : 'fill', compact && isProse && styles.prose)}
      data-view={view}
    >
      <PreviewBar
        source={source}
        labels={labels}
        choice={choice}
        suggested={suggested.view}
        onView={setPicked}
        toolsRef={setTools}
      >
        {onShrink ? (
          <Button variant="ghost" size="small" icon={Minimize2} shortcut="Escape" onClick={onShrink}>
            Shrink
          </Button>
        ) : (
          <IconButton icon={Maximize2} label="Enlarge" onClick={() => setEnlarged(true)} />
        )}
      </PreviewBar>
      {labels.problem && <Remark tone="danger" text={`${labels.problem} These are the bytes as they came.`} />}
      {!labels.problem && suggested.mismatch && <Remark tone="warning" text={suggested.mismatch} />}
      {!labels.problem && suggested.base64 && (
        <Remark tone="warning" action={decodeButton} text={decoded.error ?? base64Remark(labels)} />
      )}
      {onUndoDecode && <Remark action={undoButton} text="Decoded from base64 once more, as you asked." />}
      {view !== wanted && (
        <Remark text={`The ${VIEWS[wanted].label} viewer takes files up to ${formatBytes(VIEWS[wanted].limit)}.`} />
      )}
      {source.size > limit && <Remark text={`This is the first ${formatBytes(limit)}. Hex and Save as have it all.`} />}
      {source.size === 0 ? (
        <p className={styles.status}>Empty</p>
      ) : (
        <ErrorBoundary key={`${view} ${choice.charset}`}>
          <Viewer {...{ source, choice, limit, growing, compact, pointer, tools }} />
        </ErrorBoundary>
      )}
      {enlarged && (
        <Modal width="full" onClose={() => setEnlarged(false)}>
          <Dialog.Title className="visually-hidden">Enlarged preview</Dialog.Title>
          <Preview {...props} view={picked ?? props.view} compact={false} onShrink={() => setEnlarged(false)} />
        </Modal>
      )}
    </div>
  );
}

function firstView({ view, pointer, labels }: PreviewProps, suggested: Choice): ViewId {
  if (view === 'wire' && suggested.binary) return 'hex';
  if (view) return view;
  if (labels.problem) return 'hex';
  return pointer === undefined ? suggested.view : 'json';
}

function base64Remark({ kind }: Labels): string {
  return kind === 'text'
    ? 'This text part holds base64. A file belongs in a file part.'
    : 'This file’s bytes are base64 text themselves. It may have been encoded twice.';
}
