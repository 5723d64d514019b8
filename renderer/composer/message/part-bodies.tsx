import { File } from 'lucide-react';
import { useEffect, useRef, type ComponentType, type ReactNode } from 'react';
import { formatBytes } from '../../../shared/format';
import { updateTab } from '../../app/tab-store';
import { Button, UntrustedText } from '../../ui';
import { fileSize } from '../draft/file-tokens';
import type { Path } from '../draft/json-path';
import { jsonOrUnfinished, readJsonProblem, textOf } from '../draft/params';
import type { PartKind } from '../draft/parts';
import { CODECS, type Codec } from '../fields/codecs';
import { useParam } from '../fields/param-field';
import { TextField } from '../fields/text-field';
import { useTypedText } from '../fields/use-typed-text';
import { setActivity, useActivity } from '../request-data';
import { useComposer } from '../use-composer';
import styles from './message.module.css';

interface BodyProps {
  path: Path;
  name: string;
  isMain: boolean;
}

function TextBody({ path, name, isMain }: BodyProps): ReactNode {
  const { tabId, answering } = useComposer();
  const prompt = answering ? 'Your answer' : 'Write to the agent…';
  const { value, onChange } = useParam([...path, 'text']);
  const box = useRef<HTMLInputElement & HTMLTextAreaElement>(null);
  const wantsFocus = useActivity((all) => isMain && all[tabId]?.wantsFocus);
  useEffect(() => {
    if (!wantsFocus) return;
    box.current?.focus();
    box.current?.setSelectionRange(box.current.value.length, box.current.value.length);
    setActivity(tabId, { wantsFocus: false });
  }, [wantsFocus, tabId]);
  return (
    <TextField
      ref={box}
      multiline
      label={isMain ? 'Message' : `Text of ${name}`}
      placeholder={isMain ? prompt : undefined}
      className={styles.body}
      value={textOf(value)}
      onChange={onChange}
    />
  );
}

function FileBody({ path }: BodyProps): ReactNode {
  const filename = textOf(useParam([...path, 'filename']).value);
  const raw = textOf(useParam([...path, 'raw']).value);
  return (
    <p className={styles.line}>
      <File aria-hidden className="muted" />
      <span className="truncate">{filename ? <UntrustedText text={filename} /> : 'Unnamed file'}</span>
      <span className={styles.size}>{formatBytes(fileSize(raw))}</span>
    </p>
  );
}

function UrlBody({ path, name }: BodyProps): ReactNode {
  const { value, onChange } = useParam([...path, 'url']);
  return (
    <TextField
      mono
      label={`URL of ${name}`}
      placeholder="https://…"
      className={styles.body}
      value={textOf(value)}
      onChange={onChange}
    />
  );
}

/** Without its `data` member the part would be of no kind, so an empty box is only unfinished. */
const DATA: Codec = { format: CODECS.json.format, parse: jsonOrUnfinished };

function DataBody({ path, name }: BodyProps): ReactNode {
  const { value, onChange } = useParam([...path, 'data']);
  const text = useTypedText(DATA, value, onChange);
  const problem = readJsonProblem(text.value);
  return (
    <>
      <TextField mono multiline label={`Data of ${name}`} className={styles.body} {...text} />
      {problem && <p className={styles.problem}>{problem}</p>}
    </>
  );
}

function UnknownBody(): ReactNode {
  const { tabId } = useComposer();
  return (
    <p className={styles.line}>
      <span className="muted grow">It has no text, raw, url or data.</span>
      <Button variant="link" onClick={() => updateTab(tabId, { section: 'json' })}>
        Open the JSON
      </Button>
    </p>
  );
}

export const PART_BODIES: Record<PartKind | 'unknown', { title: string; Body: ComponentType<BodyProps> }> = {
  text: { title: 'Text', Body: TextBody },
  raw: { title: 'File', Body: FileBody },
  url: { title: 'URL', Body: UrlBody },
  data: { title: 'Data', Body: DataBody },
  unknown: { title: 'Unknown', Body: UnknownBody },
};
