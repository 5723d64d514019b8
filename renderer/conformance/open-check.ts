import type { Prompts } from '../../shared/api/conformance';
import type { Scope } from '../../shared/conformance/check-report';
import { openTab, updateTab } from '../app/tab-store';

export const CHECK_TAB = 'check';

export interface CheckTabData {
  address: string;
  scope: Scope;
  section?: 'findings' | 'probes' | 'bindings';
  prompts?: Prompts;
  patient?: boolean;
  /** Shows the settings in place of the last report. */
  editing?: boolean;
}

/** Opens an agent's check. The grid alone creates no task, so it starts at once. */
export function openCheck(address: string, scope: Scope = 'all'): void {
  const id = openTab<CheckTabData>({ kind: CHECK_TAB, key: address, data: { address, scope } });
  updateTab<CheckTabData>(id, { scope, editing: false });
  if (scope === 'grid') void import('./start-check').then(({ startCheck }) => startCheck(id, { address, scope }));
}
