import type { Core } from '../../electron/engine/core';
import type { CallRequest } from '../../shared/api/calls';
import { endpointWarning } from '../../shared/card/endpoint-warning';
import { applyAuthOptions } from '../auth-options';
import { muteForRun } from '../mute-option';
import { requestSettings } from '../options';
import { print, printNote, withDiagnosis } from '../output';
import { withCore } from '../with-core';
import type { CallOptions, PushOptions } from './call-options';
import { printOutcome, printTranscript } from './print-call';
import { withTrace } from './with-trace';

type Choice = Pick<CallRequest, 'operation' | 'params' | 'follow' | 'pushVia'> & { streamIfOffered?: boolean };

/** Makes one call, prints it live or as JSON, and sets the exit status. */
export function makeCall(address: string, choice: Choice, options: CallOptions & PushOptions): Promise<void> {
  return withCore((core, signal) => withTrace(core, options.trace, () => run(core, signal)));

  async function run(core: Core, signal: AbortSignal): Promise<void> {
    const { streamIfOffered, ...chosen } = choice;
    const { extension: extensions, disconnectAfter, restMediaType, base64FileBytes } = options;
    const { pushPort = 0, pushUrl = '', pushExpose = false } = options;
    await applyAuthOptions(core, address, options, signal);
    await core.webhook.configure({ port: pushPort, publicUrl: pushUrl, exposed: pushExpose });
    const call = await core.calls.start(
      { ...requestSettings(address, options), ...chosen, extensions, disconnectAfter, restMediaType, base64FileBytes },
      { signal, streamIfOffered },
    );
    const { recordingId, exchange, plan } = call;
    await muteForRun(core, recordingId, options.mute);
    const warning = endpointWarning(plan.endpoint, plan.agent.cardUrl);
    if (warning) printNote('warning', warning.message);

    if (options.json) await call.done;
    else await printTranscript(core, call);
    const outcome = await core.recorder.outcome(recordingId, exchange);
    const doctor = outcome.problem || outcome.findings[0] ? await import('./print-diagnosis') : undefined;
    const diagnosis = await doctor?.adviseOnCall(core, call);
    if (options.json) print(withDiagnosis(await core.recorder.outcomeJson(recordingId, exchange), diagnosis));
    else printOutcome(outcome, address, options);
    // Not every cause of exit 1 is an `error` in the object.
    if (options.json && outcome.problem && !outcome.error) printNote('error', outcome.problem.message);
    doctor?.printAdvice(diagnosis);
    process.exitCode = outcome.ok ? 0 : 1;
  }
}
