import { EyeOff, ShieldCheck } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import type { ExportSelection } from '../../shared/api/traces';
import { formatBytes, formatCount } from '../../shared/format';
import type { Exported, Removal } from '../../shared/traces/trace';
import { messageOf, UserError } from '../../shared/user-error';
import { host } from '../host/host';
import { revealInvisible, Spinner } from '../ui';
import styles from './traces.module.css';
import { cancel } from './transfer';

const TYPING_MILLISECONDS = 200;

interface Preview {
  /** Stays while that of a new selection loads. */
  exported?: Exported;
  loading: boolean;
  error?: string;
  maskError?: string;
}

/** Runs the export without writing it, again whenever the selection changes. */
export function usePreview(selection: ExportSelection): Preview {
  const key = JSON.stringify(selection);
  const [result, setResult] = useState<Omit<Preview, 'loading'> & { key?: string }>({});
  useEffect(() => {
    const asked = JSON.parse(key) as ExportSelection;
    const transferId = crypto.randomUUID();
    let wanted = true;
    async function look(): Promise<void> {
      const next = await host.engine.traces.preview({ ...asked, transferId }).then(
        (exported) => ({ exported, error: undefined, maskError: undefined }),
        (error: unknown) => ({
          [error instanceof UserError && error.code === 'usage' ? 'maskError' : 'error']: messageOf(error),
        }),
      );
      if (wanted) setResult((last) => ({ ...last, ...next, key }));
    }
    const timer = setTimeout(look, asked.mask?.length ? TYPING_MILLISECONDS : 0);
    return () => {
      wanted = false;
      clearTimeout(timer);
      cancel(transferId);
    };
  }, [key]);
  return { ...result, loading: result.key !== key };
}

export function RemovedList({ preview: { exported, loading, error } }: { preview: Preview }): ReactNode {
  return (
    <section aria-label="Removed" aria-busy={loading} className={styles.removed}>
      <header>
        <h3 className="caption">Removed</h3>
        {loading && <Spinner label="Searching" />}
        {exported && (
          <span className="muted">
            {formatCount(exported.exchanges, 'exchange')} · {formatBytes(exported.bytes)}
          </span>
        )}
      </header>
      {error ?? (
        <ul tabIndex={(exported?.removed.length ?? 0) > 5 ? 0 : undefined}>
          {exported?.removed.length === 0 && (
            <li>
              <ShieldCheck aria-hidden />
              No credential or known secret was found.
            </li>
          )}
          {exported?.removed.map((removal) => (
            <li key={removal.label}>
              <EyeOff aria-hidden />
              <span className="truncate grow">{revealInvisible(removal.label)}</span>
              <span className="muted">{amountOf(removal)}</span>
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}

function amountOf({ count, bytes }: Removal): string {
  if (count === 0) return 'not found';
  return bytes === undefined ? formatCount(count, 'place') : `${formatCount(count, 'part')} · ${formatBytes(bytes)}`;
}
