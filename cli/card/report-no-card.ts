import { UserError } from '../../shared/user-error';
import { print, printNote } from '../output';

/** A card that cannot be had is a finding. Any other error is thrown on. */
export async function reportNoCard(input: string, error: unknown, json?: boolean): Promise<void> {
  if (!(error instanceof UserError) || !['no-card', 'transport'].includes(error.code)) throw error;
  const { message, details } = error;
  const findings = [{ rule: 'card/unavailable', level: 'error', message, pointer: '', count: 1 }];
  if (json) print(JSON.stringify({ error: { name: details?.name ?? 'NoCardError', message }, findings }));
  printNote('error', message);
  (await import('../calls/print-diagnosis')).printConnectDiagnosis(input, error);
  process.exitCode = 1;
}
