import type { ReactNode } from 'react';
import { wasStopped, type Difference, type RequestResult } from '../../shared/collections/run-results';
import { formatCount } from '../../shared/format';
import { UserError } from '../../shared/user-error';
import { askForOrigin } from '../auth/consent';
import { DiagnosisNotice } from '../doctor/diagnosis-notice';
import { openRecordingTab } from '../recording/open-recording';
import { attempt, Badge, Button, Notice, UntrustedText } from '../ui';
import { CheckResults } from './check-results';
import styles from './checks.module.css';
import { askToAllow } from './prepare-saved';
import { VerdictMark } from './run-table';
import { SecretsButton } from './secrets-button';

interface RunDetailProps {
  root: string;
  environment?: string;
  result: RequestResult;
  differences: Difference[];
  openRequest(): unknown;
  runAgain(): unknown;
}

function titleOfReason(result: RequestResult): string {
  if (result.verdict === 'skipped') return 'Skipped';
  if (wasStopped(result)) return 'Stopped';
  return result.recordingId ? 'The checks could not be made' : 'Nothing was sent';
}

export function RunDetail({
  root,
  environment,
  result,
  differences,
  openRequest,
  runAgain,
}: RunDetailProps): ReactNode {
  const { name, lane, verdict, reason, checks, recordingId, findings = [] } = result;
  const errors = findings.filter(({ level }) => level === 'error').length;
  async function allow(): Promise<void> {
    const { message, code, details = {} } = reason!;
    const asked = code === 'origin-consent' ? askForOrigin(new UserError(message, code, details)) : askToAllow(details);
    if (await asked) await runAgain();
  }
  const needsConsent = reason?.code?.endsWith('-consent');
  return (
    <section aria-label="Result" className={styles.section}>
      <div className="row">
        <VerdictMark result={result} />
        <strong className="truncate">
          <UntrustedText text={name} />
        </strong>
        {lane && <Badge>{lane}</Badge>}
        {errors > 0 && <Badge tone="danger">{formatCount(errors, 'error finding')}</Badge>}
        <span className="grow" />
        <Button size="small" variant="ghost" onClick={() => attempt(openRequest)}>
          Open request
        </Button>
        {recordingId && (
          <Button size="small" variant="ghost" onClick={() => openRecordingTab(recordingId)}>
            Show recording
          </Button>
        )}
      </div>
      {reason && (
        <Notice
          tone={verdict === 'skipped' ? 'neutral' : 'danger'}
          title={titleOfReason(result)}
          actions={
            needsConsent ? (
              <Button size="small" onClick={() => attempt(allow)}>
                Allow…
              </Button>
            ) : (
              reason.code === 'missing-secret' && <SecretsButton root={root} environment={environment} />
            )
          }
        >
          <UntrustedText text={(needsConsent && reason.details?.reason) || reason.message} />
        </Notice>
      )}
      {differences.map(({ aspect, values }) => (
        <Notice key={aspect} tone="warning" title={`The interfaces differ in ${aspect}`}>
          {values.map(({ value, lanes }) => (
            <div key={value}>
              <span className="mono">
                <UntrustedText text={value} />
              </span>{' '}
              on {lanes.join(', ')}
            </div>
          ))}
        </Notice>
      ))}
      {result.diagnosis && <DiagnosisNotice diagnosis={result.diagnosis} />}
      {checks.length > 0 && <CheckResults results={checks} recordingId={recordingId!} />}
      {checks.length === 0 && !reason && <p className="muted">It has no checks, and its call succeeded.</p>}
    </section>
  );
}
