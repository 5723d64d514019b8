import { Fragment, useState, type ReactNode } from 'react';
import { diagnoseConnect } from '../../shared/doctor/diagnose-connect';
import type { RecordingSlotProps } from '../app/feature';
import { openCardTab } from '../card/open-card';
import { openCheck } from '../conformance/open-check';
import { host } from '../host/host';
import { Button, revealInvisible, usePull, WorkButton } from '../ui';
import { DiagnosisNotice } from './diagnosis-notice';
import { connectWith, retryWith } from './take-remedy';

/** Credentials and certificates have a panel of their own, with the form that cures them. */
export function CallDiagnosis(slot: RecordingSlotProps): ReactNode {
  const { recordingId, overview } = slot;
  const { problem, summary, findingCount, counts } = overview;
  const worthAsking = problem !== undefined || (findingCount > 0 && summary.status !== 'live');
  const diagnosis = usePull(worthAsking ? [recordingId, problem?.event, findingCount, counts.request] : undefined, () =>
    host.engine.doctor.diagnose({ recordingId }),
  ).data;
  const [dismissed, setDismissed] = useState<number>();
  if (!diagnosis || diagnosis.exchange === dismissed || (diagnosis.signIn && summary.kind === 'call')) return null;
  const notice = { diagnosis, onDismiss: () => setDismissed(diagnosis.exchange) };
  // An opened trace or a tap shows someone else's request.
  if (summary.kind !== 'call') return <DiagnosisNotice {...notice} />;

  const { remedies, exchange, look } = diagnosis;
  const actions = (remedies.length > 0 || look) && (
    <>
      {remedies.map((remedy, rank) => (
        <Fragment key={remedy.label}>
          <WorkButton variant={rank === 0 ? 'primary' : 'default'} run={() => retryWith(slot, exchange, remedy)}>
            {revealInvisible(remedy.label)}
          </WorkButton>
          {rank === 0 && remedy.change.url && remedy.overrides !== undefined && (
            <WorkButton
              title="Send this and all later calls there, in place of the card's address"
              run={() => retryWith(slot, exchange, remedy, true)}
            >
              Save as override
            </WorkButton>
          )}
        </Fragment>
      ))}
      {look === 'grid' && (
        <Button size="small" onClick={() => openCheck(summary.agent, 'grid')}>
          Probe all interfaces
        </Button>
      )}
      {look === 'card-diff' && (
        <Button size="small" onClick={() => openCardTab(summary.agent, { section: 'changes' })}>
          Compare cards
        </Button>
      )}
    </>
  );
  return <DiagnosisNotice {...notice} actions={actions} />;
}

export function ConnectDiagnosis({ address, error }: { address: string; error: unknown }): ReactNode {
  const diagnosis = diagnoseConnect(address, error);
  if (!diagnosis || diagnosis.signIn) return null;
  const actions = diagnosis.remedies.map((remedy, rank) => (
    <WorkButton
      key={remedy.label}
      variant={rank === 0 ? 'primary' : 'default'}
      run={() => connectWith(address, remedy)}
    >
      {remedy.label}
    </WorkButton>
  ));
  return <DiagnosisNotice diagnosis={diagnosis} actions={actions.length > 0 && actions} />;
}
