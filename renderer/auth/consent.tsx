import type { CallRequest } from '../../shared/api/calls';
import { UserError } from '../../shared/user-error';
import { host } from '../host/host';
import { confirm } from '../ui';

/** Asks whether credentials may go to the origin that a refusal names, and remembers a yes for that agent. */
export async function askForOrigin(error: unknown): Promise<boolean> {
  if (!(error instanceof UserError) || error.code !== 'origin-consent') return false;
  const { agent, origin, reason } = error.details as Record<'agent' | 'origin' | 'reason', string>;
  const agreed = await confirm({
    title: `Send credentials to ${new URL(origin).host}?`,
    message: (
      <div className="stack">
        <p>{reason}.</p>
        <p className="muted">
          It would receive this agent’s tokens, keys and your custom headers. You can take this back under Certificates
          and network.
        </p>
      </div>
    ),
    action: 'Allow',
    danger: origin.startsWith('http:'),
  });
  if (agreed) await host.engine.auth.allowOrigin({ address: agent, origin, allowed: true });
  return agreed;
}

/** Runs `work` again after each origin that the user allows. */
export async function withConsent<Result>(work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (await askForOrigin(error)) return withConsent(work);
    throw error;
  }
}

export async function recoverCall(error: UserError, request: CallRequest): Promise<CallRequest | undefined> {
  if (error.code !== 'secret-in-message') return (await askForOrigin(error)) ? request : undefined;
  const agreed = await confirm({
    title: 'This message holds a secret',
    message:
      'One of your tokens, keys or passwords is in the message. The agent may keep it in the task’s history and pass it to every agent down the chain. Credentials belong under Auth.',
    action: 'Send anyway',
    danger: true,
  });
  return agreed ? { ...request, allowSecretInMessage: true } : undefined;
}
