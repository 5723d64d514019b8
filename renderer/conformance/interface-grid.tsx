import type { ReactNode } from 'react';
import { OBSERVED_WORDS, type GridCell } from '../../shared/conformance/check-report';
import { BINDING_LABELS, BINDINGS, VERSIONS } from '../../shared/protocol/wire';
import { Badge, Spinner, Tooltip, UntrustedText, type Tone } from '../ui';
import styles from './conformance.module.css';
import { showEvidence } from './evidence-buttons';

function toneOf({ declared, observed }: GridCell): Tone {
  if (!declared) return observed === 'served' ? 'accent' : 'neutral';
  if (observed === 'served') return 'success';
  return observed === 'not-served' || observed === 'unreachable' ? 'danger' : 'warning';
}

function Cell({ cell }: { cell: GridCell }): ReactNode {
  const { declared, observed, url, detail, evidence } = cell;
  const about = (
    <>
      <p className="mono">{url && <UntrustedText text={url} />}</p>
      <p>
        <UntrustedText text={detail ?? 'Not tried yet.'} />
      </p>
    </>
  );
  return (
    <Tooltip content={about}>
      <button
        type="button"
        className={styles.cell}
        aria-disabled={!evidence}
        onClick={() => evidence && showEvidence(evidence)}
      >
        <span className={declared ? undefined : 'muted'}>{declared ? 'Declared' : 'Not declared'}</span>{' '}
        {observed ? <Badge tone={toneOf(cell)}>{OBSERVED_WORDS[observed]}</Badge> : <Spinner label="Trying" />}
      </button>
    </Tooltip>
  );
}

/** What the card declares against what the agent serves. A cell opens the exchange that it was judged by. */
export function InterfaceGrid({ grid }: { grid: GridCell[] }): ReactNode {
  return (
    <table aria-label="Declared and observed" className={styles.grid}>
      <thead>
        <tr>
          <th>Version</th>
          {BINDINGS.map((binding) => (
            <th key={binding}>{BINDING_LABELS[binding]}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {VERSIONS.map((version) => (
          <tr key={version}>
            <th scope="row">{version}</th>
            {BINDINGS.map((binding) => (
              <td key={binding}>
                {grid.map(
                  (cell, index) =>
                    cell.version === version && cell.binding === binding && <Cell key={index} cell={cell} />,
                )}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
