import type { ReactNode } from 'react';
import type { CheckReport } from '../../shared/conformance/check-report';
import styles from './conformance.module.css';

interface Props {
  label: string;
  /** The heading of the first column. */
  subject: string;
  report: CheckReport;
  children: ReactNode;
}

/** A table with a column for each interface. */
export function Matrix({ label, subject, report, children }: Props): ReactNode {
  return (
    <div className="scroll" role="region" aria-label={label} tabIndex={0}>
      <table className={styles.matrix}>
        <thead>
          <tr>
            <th>{subject}</th>
            {report.interfaces.map((each) => (
              <th key={each.label}>{each.label.replace(' ', '\n')}</th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  );
}

export function NotApplicable(): ReactNode {
  return (
    <span role="img" aria-label="does not apply" className="muted">
      –
    </span>
  );
}
