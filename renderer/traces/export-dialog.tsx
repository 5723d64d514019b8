import { useState, type ReactNode } from 'react';
import type { ExportSelection } from '../../shared/api/traces';
import { excerpt, formatCount } from '../../shared/format';
import { EXPORT_FORMATS, type ExportChoices, type ExportFormat } from '../../shared/traces/trace';
import { describeNotFound } from '../../shared/traces/report/facts';
import { messageOf } from '../../shared/user-error';
import { host } from '../host/host';
import { Button, Checkbox, Dialog, Field, Notice, Progress, Select, showDialog, TextArea, toast, usePull } from '../ui';
import type { SelectOption } from '../ui';
import { FORMATS } from './formats';
import { RemovedList, usePreview } from './removed-list';
import styles from './traces.module.css';
import { cancel, isCancelled, useProgress } from './transfer';

const LISTED_REQUESTS = 50;

interface ExportProps {
  recordingIds: string[];
  format?: ExportFormat;
}

export function showExportDialog(props: ExportProps): Promise<void> {
  return showDialog((close) => <ExportDialog {...props} close={close} />);
}

export async function copyBugReport(selection: ExportSelection): Promise<void> {
  await host.copyText(await host.engine.traces.bugReport(selection));
  toast('Copied the bug report, with secrets masked.', { tone: 'success' });
}

function ExportDialog({ recordingIds, close, ...initial }: ExportProps & { close(): void }): ReactNode {
  const [format, setFormat] = useState(initial.format ?? 'a2atrace');
  // A scope, or the exchange that a request begins with.
  const [part, setPart] = useState('recording');
  const [maskText, setMaskText] = useState('');
  const [withoutFiles, setWithoutFiles] = useState(false);
  const [transferId, setTransferId] = useState<string>();
  const [failure, setFailure] = useState<string>();
  const share = useProgress(transferId);
  const recordingId = recordingIds[0]!;
  const choices = usePull(recordingId, () => host.engine.traces.choices({ recordingId })).data;
  const parts = choices && recordingIds.length === 1 ? partsOf(choices) : [];
  const selection: ExportSelection = {
    recordingIds,
    withoutFiles,
    mask: maskText.split('\n').filter((line) => line.trim()),
    ...(/^\d/.test(part) ? { scope: 'request', exchange: Number(part) } : { scope: part as ExportSelection['scope'] }),
  };
  const preview = usePreview(selection);
  const notFound = preview.maskError ? undefined : preview.exported?.notFound[0];

  async function finish(work: () => Promise<boolean | void>): Promise<void> {
    setFailure(undefined);
    try {
      if ((await work()) !== false) close();
    } catch (error) {
      if (!isCancelled(error)) setFailure(messageOf(error));
    } finally {
      setTransferId(undefined);
    }
  }

  async function save(): Promise<boolean> {
    const { summary } = await host.engine.recordings.overview({ recordingId });
    const saved = await host.saveWritten(fileNameFor(summary.startedAt, format), (path) => {
      const id = crypto.randomUUID();
      setTransferId(id);
      return host.engine.traces.export({ ...selection, transferId: id, path, format });
    });
    if (saved)
      toast(`Exported the ${format === 'har' ? 'HAR file' : FORMATS[format].label.toLowerCase()}.`, {
        tone: 'success',
      });
    return saved;
  }

  const footer = (
    <>
      <Button onClick={() => (transferId ? cancel(transferId) : close())}>Cancel</Button>
      {format === 'md' && <Button onClick={() => finish(() => copyBugReport(selection))}>Copy</Button>}
      <Button variant="primary" busy={!!transferId} onClick={() => !transferId && finish(save)}>
        Export
      </Button>
    </>
  );
  return (
    <Dialog title="Export" width={520} footer={footer} onClose={() => (cancel(transferId), close())}>
      <div className={styles.form}>
        <Field label="Format" hint={FORMATS[format].about}>
          <Select<ExportFormat>
            value={format}
            onChange={setFormat}
            options={EXPORT_FORMATS.map((value) => ({ value, label: FORMATS[value].label, hint: `.${value}` }))}
          />
        </Field>
        {parts.length > 1 && (
          <Field label="Include">
            <Select value={part} onChange={setPart} options={parts} />
          </Field>
        )}
        <Field label="Also mask" error={preview.maskError} hint="One text a line, such as an address or a host name.">
          <TextArea mono rows={1} value={maskText} onChange={(event) => setMaskText(event.target.value)} />
        </Field>
        <Checkbox label="Leave out file contents" checked={withoutFiles} onChange={setWithoutFiles} />
        <RemovedList preview={preview} />
        {notFound !== undefined && <Notice tone="warning">{describeNotFound(notFound)}</Notice>}
        {transferId && <Progress label="Exporting" value={share} />}
        {failure && failure !== preview.maskError && <Notice tone="danger">{failure}</Notice>}
      </div>
    </Dialog>
  );
}

function partsOf({ requests, hasTask, recordingsInContext }: ExportChoices): SelectOption<string>[] {
  const parts: SelectOption<string>[] = [{ value: 'recording', label: 'This recording' }];
  if (hasTask && (requests.length > 1 || recordingsInContext > 1))
    parts.push({ value: 'task', label: 'The latest task' });
  if (recordingsInContext > 1) {
    parts.push({
      value: 'conversation',
      label: 'The whole conversation',
      hint: formatCount(recordingsInContext, 'recording'),
    });
  }
  const single = requests.map(({ exchange, title }, index) => ({
    value: String(exchange),
    label: `Request ${index + 1}: ${excerpt(title, 40)}`,
  }));
  return requests.length > 1 ? [...parts, ...single.slice(-LISTED_REQUESTS)] : parts;
}

/** The name holds nothing from the recording, which the user may be about to mask. */
function fileNameFor(startedAt: number, format: ExportFormat): string {
  return `a2a-${new Date(startedAt).toLocaleString('sv').replace(' ', '-').replaceAll(':', '')}.${format}`;
}
