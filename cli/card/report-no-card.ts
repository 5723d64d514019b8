import type { Finding } from '../../shared/rules/finding';
import { UserError } from '../../shared/user-error';

/** A card that cannot be had is a finding, unless it only wants credentials. */
export function noCardFindings(error: unknown): Finding[] {
  if (!(error instanceof UserError) || !['no-card', 'transport'].includes(error.code)) return [];
  return [{ rule: 'card/unavailable', level: 'error', message: error.message, pointer: '', count: 1 }];
}

/** Any other error is thrown on. */
export async function reportNoCard(input: string, error: unknown, json?: boolean): Promise<void> {
  const findings = noCardFindings(error);
  if (findings.length === 0) throw error;
  (await import('../calls/print-diagnosis')).printFailure(error as UserError, input, json, findings);
  process.exitCode = 1;
}
