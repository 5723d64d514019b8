import { DEFAULT_PROBE_SECONDS, type ProbeResult } from '../../shared/conformance/check-report';
import { ruleOf } from '../../shared/rules/catalogue';
import { UserError } from '../../shared/user-error';
import { timeLimit } from '../system/time-limit';
import { addFinding } from './add-finding';
import { cleanUp } from './clean-up';
import { NotTested, type Check, type Probe, type Target } from './probe';
import { Trial } from './trial';

export const STOPPED = 'The check was stopped.';

/** Refusals that would meet every other probe too, and that the user can put right. */
const ENDS_THE_CHECK = ['origin-consent', 'secret-in-message', 'masked-secret', 'storage'];

/** Runs a probe within its time limit, cleans up after it, and adds what the passive rules saw to the report. */
export async function runProbe(check: Check, target: Target, probe: Probe): Promise<Partial<ProbeResult>> {
  const { request, report, stopped, timing } = check;
  if (stopped.aborted || target.blocked) return { verdict: 'not-tested', message: target.blocked ?? STOPPED };
  const seconds = request.timeoutSeconds ?? DEFAULT_PROBE_SECONDS;
  const extra = probe.waitsOnWebhook && request.patient ? timing.webhook : 0;
  const limit = timeLimit(seconds + extra / 1000);
  const trial = new Trial(check, target, probe.title, AbortSignal.any([stopped, limit]));
  const start = performance.now();
  let result: Partial<ProbeResult>;
  try {
    await probe.run(trial);
    result = trial.conclude();
  } catch (error) {
    const explained =
      error instanceof NotTested || (error instanceof UserError && !ENDS_THE_CHECK.includes(error.code));
    if (stopped.aborted) result = trial.conclude(STOPPED);
    else if (limit.aborted) result = trial.conclude(`It did not end within its time limit of ${seconds} s.`);
    else if (explained) result = trial.conclude(error.message);
    else throw error;
  } finally {
    await cleanUp(trial);
    if (trial.sent.length > 0) report.recordingIds.push(trial.writer.id);
  }

  const trusted = trial.sent.length > 0 && probe.passive !== 'none' ? await trial.jobs.findings(trial.writer.id) : [];
  for (const finding of trusted) {
    const repeatsVerdict = finding.rule === probe.rule && result.verdict === 'failed';
    if (repeatsVerdict || (probe.passive === 'errors' && !finding.rule.startsWith('error/'))) continue;
    addFinding(report.findings, { ...finding, on: [target.label] });
  }
  return { ...result, milliseconds: Math.round(performance.now() - start) };
}

/** Enters a probe's verdict in the report. A failure is also a finding. */
export function enterResult({ report, request }: Check, entry: ProbeResult, result: Partial<ProbeResult>): void {
  if (request.mute?.includes(entry.rule)) result = { verdict: 'not-tested', message: 'The rule is muted.' };
  const { rule, on, verdict, message = '', evidence } = Object.assign(entry, result);
  if (verdict !== 'failed') return;
  addFinding(report.findings, { rule, level: ruleOf(rule).level, message, pointer: '', count: 1, on: [on], evidence });
}
