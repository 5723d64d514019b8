import { FolderOpen, History } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { host } from '../host/host';
import { Button, Dialog, EmptyState, Pending, SearchInput, showDialog, usePull } from '../ui';
import { openComparison } from './open-comparison';
import { importFile, TRACE_EXTENSIONS } from './open-trace';
import { RecordingLine } from './recording-line';
import styles from './traces.module.css';

const LISTED = 100;
const A_FILE = Symbol();

/** Asks for a second recording, and shows the older of the two on the left. */
export async function pickAndCompare(recordingId: string): Promise<void> {
  const picked = await showDialog<string | typeof A_FILE>((close) => <Picker except={recordingId} close={close} />);
  const other = picked === A_FILE ? await recordingInFile() : picked;
  if (other === undefined) return;
  const overviews = await Promise.all(
    [other, recordingId].map((id) => host.engine.recordings.overview({ recordingId: id })),
  );
  const [before, after] = overviews.map(({ summary }) => summary).sort((a, b) => a.startedAt - b.startedAt);
  openComparison({ before: before!.id, after: after!.id });
}

async function recordingInFile(): Promise<string | undefined> {
  const [file] = await host.pickFiles({ accept: TRACE_EXTENSIONS.join() });
  const ids = file && (await importFile({ name: file.name, path: await host.pathOf(file) }))?.recordingIds;
  if (!ids || ids.length === 1) return ids?.[0];
  const picked = await showDialog<string | typeof A_FILE>((close) => <Picker among={ids} close={close} />);
  return picked === A_FILE ? recordingInFile() : picked;
}

function Picker({
  except,
  among,
  close,
}: {
  except?: string;
  among?: string[];
  close(picked?: string | typeof A_FILE): void;
}): ReactNode {
  const [search, setSearch] = useState('');
  const query = among ? { search, kinds: ['trace' as const], limit: 1000 } : { search, limit: LISTED };
  const { data, error } = usePull(search, () => host.engine.recordings.list({ ...query, offset: 0 }), { keep: true });
  const others = data?.items.filter(({ id }) => id !== except && (among?.includes(id) ?? true));
  const footer = (
    <Button icon={FolderOpen} onClick={() => close(A_FILE)}>
      Choose a file…
    </Button>
  );
  return (
    <Dialog title="Compare with" width={560} onClose={() => close()} footer={footer}>
      <div className={styles.form}>
        <SearchInput label="Search history" value={search} onChange={(event) => setSearch(event.target.value)} />
        <div className={styles.choices}>
          {!others && <Pending error={error} />}
          {others?.length === 0 && (
            <EmptyState icon={History} title={search ? 'No recording matches' : 'No other recording yet'}>
              Send the request again, or choose a trace or a HAR file.
            </EmptyState>
          )}
          {others?.map((summary) => (
            <button key={summary.id} type="button" onClick={() => close(summary.id)}>
              <RecordingLine summary={summary} />
            </button>
          ))}
        </div>
      </div>
    </Dialog>
  );
}
