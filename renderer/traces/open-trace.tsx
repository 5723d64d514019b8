import { useEffect, type ReactNode } from 'react';
import { formatCount } from '../../shared/format';
import type { Imported } from '../../shared/traces/trace';
import { host } from '../host/host';
import { openRecordingTab } from '../recording/open-recording';
import { Button, Dialog, Progress, showDialog, toast } from '../ui';
import { cancel, isCancelled, useProgress } from './transfer';

/** An issue tracker may take a trace only under the name of a zip. */
export const TRACE_EXTENSIONS = ['.a2atrace', '.har', '.zip'];

/** A file that opens within this time shows no dialog. */
const PATIENCE_MILLISECONDS = 300;
const MOST_TABS = 5;

interface TraceFile {
  name: string;
  path: string;
}

/** Undefined if the user cancels. */
export async function importFile(file: TraceFile): Promise<Imported | undefined> {
  const transferId = crypto.randomUUID();
  const importing = host.engine.traces.open({ ...file, transferId });
  const ended = Promise.allSettled([importing]);
  const timer = setTimeout(
    () => void showDialog((close) => <Opening name={file.name} {...{ transferId, ended, close }} />),
    PATIENCE_MILLISECONDS,
  );
  try {
    return await importing;
  } catch (error) {
    if (isCancelled(error)) return undefined;
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

export async function openTrace(file: TraceFile): Promise<void> {
  const imported = await importFile(file);
  if (!imported) return;
  const { recordingIds, leftOut } = imported;
  const several = recordingIds.length > 1;
  // The first is opened last, and so is the one in view.
  for (const [index, id] of [...recordingIds.slice(0, MOST_TABS).entries()].reverse()) {
    openRecordingTab(id, { title: several ? `${file.name} (${index + 1})` : file.name });
  }
  const notes = [
    several && `${file.name} holds ${formatCount(recordingIds.length, 'recording')}. They are all in History.`,
    leftOut > 0 && `Left out ${formatCount(leftOut, 'request')} of other traffic.`,
  ].filter(Boolean);
  if (notes.length > 0) toast(notes.join(' '));
}

function Opening(props: { name: string; transferId: string; ended: Promise<unknown>; close(): void }): ReactNode {
  const { name, transferId, ended, close } = props;
  useEffect(() => void ended.then(() => close()), [ended, close]);
  const stop = (): void => cancel(transferId);
  return (
    <Dialog title={`Opening ${name}`} onClose={stop} footer={<Button onClick={stop}>Cancel</Button>}>
      <Progress label="Opening" value={useProgress(transferId)} />
    </Dialog>
  );
}
