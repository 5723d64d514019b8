import { Columns3 } from 'lucide-react';
import type { ReactNode } from 'react';
import { isRunning, type CheckReport } from '../../shared/conformance/check-report';
import { Badge, EmptyState } from '../ui';
import styles from './conformance.module.css';
import { Matrix, NotApplicable } from './matrix';

/** `TaskNotFoundError` as "task not found", which can wrap in a narrow column. */
function inWords(answer: string): string {
  return answer
    .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
    .replace(/(?<= .*) Error$/, '')
    .toLowerCase();
}

export function ComparisonTable({ report }: { report: CheckReport }): ReactNode {
  if (report.comparison.length === 0) {
    return (
      <EmptyState icon={Columns3} title={isRunning(report) ? 'Not compared yet' : 'Nothing to compare'}>
        {isRunning(report) ? 'The bindings are compared when all probes have ended.' : 'No probe got an answer.'}
      </EmptyState>
    );
  }
  const rows = report.comparison.toSorted((a, b) => Number(b.differs) - Number(a.differs));
  return (
    <Matrix label="Bindings compared" subject="Request" report={report}>
      {rows.map(({ request, answers, differs }) => (
        <tr key={request}>
          <th scope="row" className={styles.request}>
            {request} {differs && <Badge tone="danger">differs</Badge>}
          </th>
          {report.interfaces.map(({ label }) => (
            <td key={label} title={answers[label]} className={styles.answer}>
              {answers[label] ? inWords(answers[label]) : <NotApplicable />}
            </td>
          ))}
        </tr>
      ))}
    </Matrix>
  );
}
