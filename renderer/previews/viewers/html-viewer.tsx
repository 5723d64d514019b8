import { useMemo, useState, type ReactNode } from 'react';
import { Button, Pending } from '../../ui';
import { Receiving } from '../corrupt';
import { inertHtml } from '../inert-html';
import styles from '../media.module.css';
import frame from '../preview.module.css';
import { Remark } from '../remark';
import { useAwaited } from '../use-awaited';
import { useBlob } from '../use-blob';
import type { ViewerProps } from '../viewer-props';

/** Each chunk redraws the whole page, so past this size it waits for a pause in the stream. */
const LIVE_BYTES = 50_000;
/** Cleaning a page cannot be interrupted, and its cost goes by tags. This many take a frame or two. */
const FIRST_TAGS = /^(?:[^<]*<){5000}[^<]*(?=<)/;

export default function HtmlViewer({ source, choice, growing }: ViewerProps): ReactNode {
  const { blob, error } = useBlob(source, 'text/html', growing && source.size > LIVE_BYTES);
  const html = useAwaited(blob, async (file) => new TextDecoder(choice.charset).decode(await file.arrayBuffer()));
  const [whole, setWhole] = useState(false);
  const shown = useMemo(() => (whole ? html.value : (html.value?.match(FIRST_TAGS)?.[0] ?? html.value)), [html, whole]);
  const page = useMemo(() => (shown === undefined ? undefined : inertHtml(shown)), [shown]);
  if (page === undefined) return growing ? <Receiving size={source.size} /> : <Pending error={error ?? html.error} />;
  const showAll = (
    <Button size="small" onClick={() => setWhole(true)}>
      Show all
    </Button>
  );
  return (
    <>
      {shown !== html.value && <Remark text="This is the start of a long page." action={showAll} />}
      <iframe title="HTML page" sandbox="" referrerPolicy="no-referrer" srcDoc={page} className={styles.page} />
      <div className={frame.footer}>
        <span className={frame.facts}>Scripts, links and remote files are off.</span>
      </div>
    </>
  );
}
