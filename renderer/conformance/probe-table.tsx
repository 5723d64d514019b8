import { Check, ChevronDown, ChevronRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { isRunning, probeRows, VERDICT_LABELS, type CheckReport } from '../../shared/conformance/check-report';
import type { ProbeResult } from '../../shared/conformance/check-report';
import { ruleOf } from '../../shared/rules/catalogue';
import { Badge, LEVEL_TONES, UntrustedText } from '../ui';
import styles from './conformance.module.css';
import { EvidenceButtons } from './evidence-buttons';
import { Matrix, NotApplicable } from './matrix';

type Row = ReturnType<typeof probeRows>[number];

function Verdict({ result: { rule, verdict } }: { result: ProbeResult }): ReactNode {
  if (verdict === 'failed') return <Badge tone={LEVEL_TONES[ruleOf(rule).level]}>failed</Badge>;
  if (verdict !== 'passed') return <span className="muted">{verdict ? VERDICT_LABELS[verdict] : 'waiting'}</span>;
  return (
    <span className={styles.passed}>
      <Check aria-hidden /> passed
    </span>
  );
}

function Details({ rule, results }: Row): ReactNode {
  const { why, clause } = ruleOf(rule);
  return (
    <div className={styles.details}>
      <p className="muted">
        <code>{rule}</code> · {clause}. {why}
      </p>
      {results.map((result) => (
        <div key={result.on} className={styles.result}>
          <strong>{result.on}</strong>
          <span>
            <Verdict result={result} />
          </span>
          <span>
            <UntrustedText text={result.message ?? ''} />
          </span>
          <span className={styles.buttons}>{result.evidence && <EvidenceButtons evidence={result.evidence} />}</span>
        </div>
      ))}
    </div>
  );
}

function ProbeRow({ row, labels }: { row: Row; labels: string[] }): ReactNode {
  const [open, setOpen] = useState(false);
  const Chevron = open ? ChevronDown : ChevronRight;
  return (
    <>
      <tr>
        <th scope="row">
          <button type="button" aria-expanded={open} className={styles.opener} onClick={() => setOpen(!open)}>
            <Chevron aria-hidden /> {row.title}
          </button>
        </th>
        {labels.map((label) => {
          const result = row.results.find(({ on }) => on === label);
          return (
            <td key={label} title={result?.message}>
              {result ? <Verdict result={result} /> : <NotApplicable />}
            </td>
          );
        })}
      </tr>
      {open && (
        <tr>
          <td colSpan={labels.length + 1} className={styles.opened}>
            <Details {...row} />
          </td>
        </tr>
      )}
    </>
  );
}

export function ProbeTable({ report }: { report: CheckReport }): ReactNode {
  const labels = report.interfaces.map(({ label }) => label);
  const fails = ({ results }: Row): number => Number(results.some(({ verdict }) => verdict === 'failed'));
  // Failures move to the top only at the end, so that rows stay put while they are watched.
  const rows = probeRows(report.probes).sort((a, b) => (isRunning(report) ? 0 : fails(b) - fails(a)));
  return (
    <Matrix label="Probes" subject="Probe" report={report}>
      {rows.map((row) => (
        <ProbeRow key={row.rule} row={row} labels={labels} />
      ))}
    </Matrix>
  );
}
