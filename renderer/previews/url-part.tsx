import { Download, ExternalLink, Link } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Content } from '../../shared/recording/views';
import { messageOf } from '../../shared/user-error';
import { host } from '../host/host';
import { attempt, Button, CopyButton, Notice, UntrustedText } from '../ui';
import { rememberDownload, useDownload } from './downloads';
import styles from './preview.module.css';

const MOST_URL_CHARACTERS = 600;

interface UrlPartProps {
  recordingId: string;
  part: Content;
  show(fetched: Content): ReactNode;
}

/** A file given by its address, which is fetched on a click and never before. */
export function UrlPart({ recordingId, part, show }: UrlPartProps): ReactNode {
  const { url = '', filename, mediaType } = part;
  const fetched = useDownload(recordingId, url);
  const [status, setStatus] = useState<{ busy?: boolean; error?: string }>({});
  if (fetched) return show(fetched);

  async function download(): Promise<void> {
    setStatus({ busy: true });
    try {
      rememberDownload(recordingId, part, await host.engine.recordings.download({ recordingId, url }));
    } catch (error) {
      setStatus({ error: messageOf(error) });
    }
  }

  return (
    <div className={styles.urlPart}>
      <div className="row">
        <Link aria-hidden />
        <strong className="truncate">
          <UntrustedText text={filename || 'A file at an address'} />
        </strong>
        <span className="muted truncate">
          <UntrustedText text={mediaType ?? ''} />
        </span>
      </div>
      <code>
        <UntrustedText text={url.length > MOST_URL_CHARACTERS ? `${url.slice(0, MOST_URL_CHARACTERS)}…` : url} />
      </code>
      <p className="muted">Nothing has been fetched. Fetching sends no credentials.</p>
      {status.error && (
        <Notice tone="danger">
          <UntrustedText text={status.error} />
        </Notice>
      )}
      <div className="row">
        <Button size="small" icon={Download} busy={status.busy} disabled={status.busy} onClick={download}>
          Fetch and preview
        </Button>
        {/^https?:/i.test(url) && (
          <Button size="small" variant="ghost" icon={ExternalLink} onClick={() => attempt(() => host.openLink(url))}>
            Open in browser
          </Button>
        )}
        <CopyButton text={url} label="Copy address" />
      </div>
    </div>
  );
}
