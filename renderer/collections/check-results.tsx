import { Check, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { CheckResult } from '../../shared/collections/run-results';
import { openRecordingTab } from '../recording/open-recording';
import { Button, UntrustedText } from '../ui';
import styles from './checks.module.css';

export function CheckResults({ results, recordingId }: { results: CheckResult[]; recordingId: string }): ReactNode {
  return (
    <ul aria-label="Check results" className={styles.results}>
      {results.map(({ name, passed, expected, actual, event }, index) => (
        <li key={index} data-tone={passed ? 'success' : 'danger'}>
          <div className={styles.resultHead}>
            {passed ? <Check role="img" aria-label="Passed" /> : <X role="img" aria-label="Failed" />}
            <span className={styles.resultName}>
              <UntrustedText text={name} />
            </span>
            <span className="grow truncate muted">
              {passed && <UntrustedText text={name.startsWith('capture ') ? actual : expected} />}
            </span>
            {!passed && (
              <Button variant="link" size="small" onClick={() => openRecordingTab(recordingId, { focusEvent: event })}>
                Show event
              </Button>
            )}
          </div>
          {!passed && (
            <dl className={styles.comparison}>
              {Object.entries({ Expected: expected, Actual: actual }).map(([title, text]) => (
                <div key={title}>
                  <dt className="caption">{title}</dt>
                  <dd className="mono">
                    <UntrustedText text={text} />
                  </dd>
                </div>
              ))}
            </dl>
          )}
        </li>
      ))}
    </ul>
  );
}
