import { withoutCredentials } from '../../electron/agents/locate-agent';
import { runCheck } from '../../electron/conformance/run-check';
import type { Core } from '../../electron/engine/core';
import { checkWritable } from '../../electron/system/write-atomically';
import type { CheckRequest } from '../../shared/api/conformance';
import { emptyReport, evidenceIds, isClean, WHAT_A_CHECK_DOES } from '../../shared/conformance/check-report';
import type { CheckReport } from '../../shared/conformance/check-report';
import { REPORT_FILES } from '../../shared/conformance/report-files';
import { messageOf, UserError } from '../../shared/user-error';
import { applyAuthOptions, type AuthOptions } from '../auth-options';
import type { PushOptions } from '../calls/call-options';
import { noCardFindings, reportNoCard } from '../card/report-no-card';
import type { MuteOptions } from '../mute-option';
import { requestSettings, type EndpointOptions, type RequestOptions } from '../options';
import { printNote, printProgress } from '../output';
import { withCore } from '../with-core';
import { writeOutput } from '../write-output';
import { printReport } from './print-report';

export interface CheckOptions extends RequestOptions, EndpointOptions, AuthOptions, PushOptions, MuteOptions {
  grid?: boolean;
  only?: string[];
  prompt?: string;
  longPrompt?: string;
  inputPrompt?: string;
  authPrompt?: string;
  otherIdentityEnv?: string;
  patient?: boolean;
  junit?: string;
  markdown?: string;
  trace?: string;
}

export async function checkAgent(address: string, options: CheckOptions): Promise<void> {
  const request = requestOf(address, options);
  const { junit, markdown, trace, pushPort = 0, pushUrl = '', pushExpose = false } = options;
  for (const path of [junit, markdown, trace]) if (path !== undefined) await checkWritable(path);

  await withCore(async (core, signal) => {
    const startedAt = Date.now();
    let report: CheckReport;
    try {
      await applyAuthOptions(core, address, options, signal);
      await core.webhook.configure({ port: pushPort, publicUrl: pushUrl, exposed: pushExpose });
      if (!options.grid) printNote('info', WHAT_A_CHECK_DOES);
      report = await runCheck(core, request, { signal, onProgress: showProgress });
    } catch (error) {
      writeReports(failedReport(core, request, startedAt, error), options);
      throw error;
    } finally {
      printProgress('');
    }

    if (options.json) process.stdout.write(REPORT_FILES.json.write(report));
    else printReport(report);
    writeReports(report, options);
    if (trace) await writeTrace(core, report, trace);
    process.exitCode = isClean(report) ? 0 : 1;
  }).catch((error: unknown) => reportNoCard(address, error, options.json));
}

function writeReports(report: CheckReport, { junit, markdown }: CheckOptions): void {
  if (junit) writeOutput(junit, REPORT_FILES.junit.write(report));
  if (markdown) writeOutput(markdown, REPORT_FILES.markdown.write(report));
}

/** What CI is shown of a check that could not run. */
function failedReport({ secrets }: Core, request: CheckRequest, startedAt: number, error: unknown): CheckReport {
  const mask = (text: string): string => secrets.maskText(text);
  const findings = noCardFindings(error).map((finding) => ({ ...finding, message: mask(finding.message), on: [] }));
  return {
    ...emptyReport(mask(withoutCredentials(request.agent)), request.scope, startedAt),
    status: 'finished',
    milliseconds: Date.now() - startedAt,
    findings,
    obstacles: findings.length > 0 ? [] : [mask(messageOf(error))],
  };
}

function requestOf(address: string, options: CheckOptions): CheckRequest {
  const { grid, only, mute, prompt, longPrompt, inputPrompt, authPrompt, otherIdentityEnv, patient } = options;
  const otherIdentity = otherIdentityEnv === undefined ? undefined : process.env[otherIdentityEnv];
  if (otherIdentityEnv !== undefined && !otherIdentity) {
    throw new UserError('The variable that --other-identity-env names is not set, or is empty.', 'usage');
  }
  const prompts = { ordinary: prompt, long: longPrompt, input: inputPrompt, auth: authPrompt };
  return {
    ...requestSettings(address, options),
    scope: grid ? 'grid' : 'all',
    only,
    mute,
    prompts,
    otherIdentity,
    patient,
  };
}

function showProgress({ status, probes }: CheckReport): void {
  const done = probes.filter(({ verdict }) => verdict).length;
  printProgress(status === 'stopping' ? 'Cleaning up…' : `${done} of ${probes.length} probes`);
}

async function writeTrace(core: Core, report: CheckReport, path: string): Promise<void> {
  const recordingIds = evidenceIds(report);
  if (recordingIds.length === 0) return printNote('info', `No finding has a recording, so ${path} was not written.`);
  const { exportTrace } = await import('../../electron/traces/traces');
  await exportTrace(core, { recordingIds, path });
}
