import type { ReactNode } from 'react';
import { Pending } from '../../ui';
import { Receiving } from '../corrupt';
import { inertHtml } from '../inert-html';
import styles from '../media.module.css';
import frame from '../preview.module.css';
import { useAwaited } from '../use-awaited';
import { useBlob } from '../use-blob';
import type { ViewerProps } from '../viewer-props';

/** Each chunk redraws the whole page, so past this size it waits for a pause in the stream. */
const LIVE_BYTES = 50_000;

export default function HtmlViewer({ source, choice, growing }: ViewerProps): ReactNode {
  const { blob, error } = useBlob(source, 'text/html', growing && source.size > LIVE_BYTES);
  const page = useAwaited(blob, async (file) =>
    inertHtml(new TextDecoder(choice.charset).decode(await file.arrayBuffer())),
  );
  if (page.value === undefined)
    return growing ? <Receiving size={source.size} /> : <Pending error={error ?? page.error} />;
  return (
    <>
      <iframe title="HTML page" sandbox="" referrerPolicy="no-referrer" srcDoc={page.value} className={styles.page} />
      <div className={frame.footer}>
        <span className={frame.facts}>Scripts, links and remote files are off.</span>
      </div>
    </>
  );
}
