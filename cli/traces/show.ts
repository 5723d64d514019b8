import { traceJobs } from '../../electron/traces/traces';
import { BINDING_LABELS } from '../../shared/protocol/wire';
import { printOutcome, TranscriptPrinter } from '../calls/print-call';
import { adviseOnRecording, printAdvice } from '../calls/print-diagnosis';
import { muteForRun, type MuteOptions } from '../mute-option';
import { inert, print, styled, withDiagnosis } from '../output';
import { withSource, type Source } from './with-source';

export interface ShowOptions extends MuteOptions {
  json?: boolean;
}

export function show(name: string | undefined, { json, mute }: ShowOptions): Promise<void> {
  return withSource(name, (source) => (json ? printJson(source, mute) : printText(source, mute)));
}

/** One recording at a time: only the latest stay folded, and a mute lasts no longer than its fold. */
async function printJson({ core, recordingIds }: Source, mute: ShowOptions['mute']): Promise<void> {
  const objects: string[] = [];
  for (const id of recordingIds) {
    await muteForRun(core, id, mute);
    objects.push(withDiagnosis(await traceJobs(core).json(id), await adviseOnRecording(core, id)));
  }
  // They are joined as text, which keeps every number as it was sent.
  print(objects.length === 1 ? objects[0] : `${objects[0]!.slice(0, -1)},"recordings":[${objects.join()}]}`);
}

async function printText({ core, recordingIds, file }: Source, mute: ShowOptions['mute']): Promise<void> {
  for (const [index, id] of recordingIds.entries()) {
    await muteForRun(core, id, mute);
    const { summary, task, contextId, problem, duration } = await core.recorder.overview(id);
    const { agent, agentName, binding, version, startedAt } = summary;
    const about = [
      binding && `${BINDING_LABELS[binding]} ${version}`,
      agent !== agentName && agent,
      new Date(startedAt).toISOString(),
      file?.createdBy,
    ];
    if (index > 0) print();
    print(`${styled('bold', inert(agentName))} ${styled('dim', inert(about.filter(Boolean).join(' · ')))}`);
    const printer = new TranscriptPrinter();
    printer.print((await core.recorder.transcript(id, 0)).entries);
    printer.endLine();
    const outcome = await core.recorder.outcome(id, 0);
    printOutcome({ ...outcome, task, contextId, problem, duration, error: problem?.error }, agent);
    printAdvice(await adviseOnRecording(core, id));
  }
}
