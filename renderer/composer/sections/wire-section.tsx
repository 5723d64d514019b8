import { Cable } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { CallPreview, WireText } from '../../../shared/api/calls';
import { useAgents } from '../../app/agent-store';
import { CodeEditor } from '../../editor/code-editor';
import { host } from '../../host/host';
import { Button, classes, EmptyState, Loading, usePull } from '../../ui';
import { withFilesInlined } from '../attached-files';
import styles from '../composer.module.css';
import { fileTokensIn } from '../draft/file-tokens';
import { HeaderRows } from '../fields/header-rows';
import { TextField } from '../fields/text-field';
import { requestData } from '../request-data';
import { requestOfTab } from '../send-request';
import { useComposer } from '../use-composer';

/** Null when it would take a request for a card. An address that is still being typed must not be called. */
async function previewOf(tabId: string, mayFetchCard: boolean): Promise<CallPreview | null> {
  const request = await requestOfTab(tabId);
  if (!mayFetchCard && !useAgents.getState().agents.some(({ address }) => address === request.agent)) return null;
  // Encoded a second time, a token could not be told from a file.
  return host.engine.calls.preview(request.base64FileBytes ? await withFilesInlined(request) : request);
}

/** The request as it would leave. The first keystroke makes it the user's own, to be sent as it is. */
export function WireSection(): ReactNode {
  const { draft, tabId, update } = useComposer();
  const [agreed, setAgreed] = useState<string>();
  const key = { ...draft, agreed, wire: undefined, edited: Boolean(draft.wire), fresh: requestData(tabId)?.fresh };
  const preview = usePull(key, () => previewOf(tabId, agreed === draft.agent), {
    keep: true,
    on: { authChanged: true, historyChanged: true },
  });
  const wire = draft.wire ?? preview.data?.wire;
  if (!wire && preview.data === null) {
    const build = <Button onClick={() => setAgreed(draft.agent)}>Show the request</Button>;
    return (
      <EmptyState icon={Cable} title="This agent’s card has not been read" actions={build}>
        The request depends on it, so showing the request may call the address.
      </EmptyState>
    );
  }
  if (!wire && !preview.error) return <Loading />;
  if (!wire) {
    return (
      <EmptyState icon={Cable} tone="warning" title="This request cannot be built yet">
        {preview.error}
      </EmptyState>
    );
  }

  const edit = (change: Partial<WireText>): void =>
    update((latest) => ({ ...latest, wire: { ...(latest.wire ?? wire), ...change } }));
  const credentials = [
    ...(preview.data?.credentialHeaders ?? []).map(([name]) => name),
    ...(preview.data?.credentialParameters ?? []).map((name) => `?${name}`),
  ];
  const notes = [
    !draft.wire && 'Edit anything to send it as it is, even if invalid.',
    credentials.length > 0 && `Sign-in adds ${credentials.join(', ')}.`,
    preview.data?.endpoint.binding === 'grpc' && 'The body is encoded as protobuf when sent.',
    fileTokensIn(wire.body).length > 0 && 'AttachedFile/… stands for the bytes of a file.',
  ].filter(Boolean);

  return (
    <div className="fill">
      <div className={classes(styles.form, styles.wireHead)}>
        <div className={styles.requestLine}>
          <TextField mono label="Method" value={wire.method} onChange={(method) => edit({ method })} />
          <TextField mono label="Request URL" value={wire.url} onChange={(url) => edit({ url })} />
        </div>
        <HeaderRows headers={wire.headers} onChange={(headers) => edit({ headers })} />
      </div>
      <CodeEditor label="Request body" value={wire.body} onChange={(body) => edit({ body })} />
      {notes.length > 0 && <p className={classes(styles.note, styles.footer)}>{notes.join(' ')}</p>}
    </div>
  );
}
