import type { CheckReport, Scope } from '../../shared/conformance/check-report';
import type { Core } from '../engine/core';

export function checkKey(address: string, scope: Scope): string {
  return `${scope} ${address}`;
}

export async function lastReport(core: Core, address: string, scope: Scope): Promise<CheckReport | undefined> {
  const text = await core.recorder.getDocument('check', checkKey(address, scope));
  const report = text === undefined ? undefined : (JSON.parse(text) as CheckReport);
  return report?.format === 1 ? report : undefined;
}

/** Only an agent's last check is kept, so that its many recordings do not pile up. */
export async function keepReport(core: Core, report: CheckReport): Promise<void> {
  const { agent, scope } = report;
  const previous = await lastReport(core, agent, scope);
  await core.recorder.putDocument('check', checkKey(agent, scope), core.secrets.maskText(JSON.stringify(report)));
  await core.recorder.setRemoved(previous?.recordingIds ?? [], true);
  await core.recorder.purge();
}
