import { KeyRound, ShieldAlert, ShieldOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { slotOf } from '../../shared/auth/credential';
import { nextStep, refusalOf } from '../../shared/auth/next-step';
import { messageOf, UserError } from '../../shared/user-error';
import { useAgents } from '../app/agent-store';
import { connect } from '../app/connect';
import type { RecordingSlotProps } from '../app/feature';
import { host } from '../host/host';
import { attempt, Badge, Button, Notice, UntrustedText, usePull } from '../ui';
import styles from './auth.module.css';
import { openSignIn } from './open-sign-in';

const CERTIFICATE_PROBLEM = /certificate/i;
const CERTIFICATE_ADVICE = 'You can trust this agent’s CA, or give it a client certificate.';

/** What to do after a 401, a 403 or a refused certificate. */
export function RefusalPanel({ recordingId, overview: { problem, summary }, send }: RecordingSlotProps): ReactNode {
  const refusal = refusalOf(problem?.error);
  const network = problem?.kind === 'transport' && CERTIFICATE_PROBLEM.test(problem.message);
  const exchange = problem?.exchange ?? 0;
  const view = usePull(refusal && [recordingId, exchange], () =>
    host.engine.recordings.exchanges({ recordingId, offset: exchange, limit: 1 }),
  ).data?.items[0];
  const step =
    refusal && view && nextStep(refusal, view.request, [...(view.response?.headers ?? []), ...(view.trailers ?? [])]);
  if (summary.kind !== 'call' || (!step && !network)) return null;

  async function signIn(): Promise<void> {
    if (!(await openSignIn({ address: summary.agent, scopes: step?.scopes, network }, 'Send again'))) return;
    const request = await host.engine.calls.recall({ recordingId, exchange });
    const { credentials } = await host.engine.auth.status({ address: summary.agent });
    const slots = credentials.filter(({ active }) => active).map(({ settings }) => slotOf(settings));
    if (!step || slots.length === 0) return send(request);
    // The request's own credentials were refused, and would win over the new sign-in.
    const headers = request.headers?.filter(([name]) => !slots.includes(`header ${name.toLowerCase()}`));
    await send({ ...request, auth: undefined, headers });
  }
  return (
    <Notice
      tone="accent"
      icon={step ? KeyRound : ShieldAlert}
      title={step?.title}
      actions={
        <Button size="small" onClick={() => attempt(signIn)}>
          {step ? 'Sign in…' : 'Certificates…'}
        </Button>
      }
    >
      <UntrustedText text={step?.advice ?? CERTIFICATE_ADVICE} />
    </Notice>
  );
}

/** The way in when the card itself is protected, or its server's certificate is refused. */
export function ConnectPanel({ address: input, error }: { address: string; error: unknown }): ReactNode {
  const network = CERTIFICATE_PROBLEM.test(messageOf(error));
  if (!network && !(error instanceof UserError && ['unauthorized', 'sign-in'].includes(error.code))) return null;
  async function signIn(): Promise<void> {
    const address = await host.engine.auth.addressOf({ input });
    if (await openSignIn({ address, network }, 'Connect again')) await connect(input);
  }
  return (
    <Notice
      tone="accent"
      icon={network ? ShieldAlert : KeyRound}
      actions={
        <Button size="small" onClick={() => attempt(signIn)}>
          {network ? 'Certificates…' : 'Sign in…'}
        </Button>
      }
    >
      {network ? CERTIFICATE_ADVICE : 'The card itself is protected. Give a credential, and connect again.'}
    </Notice>
  );
}

/** Stays in view for as long as the current agent's certificates go unchecked. */
export function InsecureMark(): ReactNode {
  const address = useAgents(({ current }) => current);
  const insecure = usePull(address, () => host.engine.auth.isInsecure({ address: address! }), {
    on: { authChanged: true },
  }).data;
  return (
    insecure && (
      <button
        type="button"
        className={styles.mark}
        onClick={() => attempt(() => openSignIn({ address: address!, network: true }))}
      >
        <Badge tone="warning">
          <ShieldOff aria-hidden /> Certificates not checked
        </Badge>
      </button>
    )
  );
}
