import type { StartedCall } from '../../electron/calls/calls';
import type { Core } from '../../electron/engine/core';
import { formatDuration } from '../../shared/format';
import { isInterrupted, type State } from '../../shared/protocol/states';
import { BINDING_LABELS } from '../../shared/protocol/wire';
import type { Outcome, Row } from '../../shared/recording/views';
import type { TranscriptEntry } from '../../shared/views/transcript';
import { inert, print, printFindings, printNote, styled, type Style } from '../output';
import { answerCommand } from './answer-command';
import type { CallOptions } from './call-options';

const STATE_STYLES: Partial<Record<State, Style>> = {
  working: 'blue',
  completed: 'green',
  failed: 'red',
  rejected: 'red',
  'input-required': 'yellow',
  'auth-required': 'yellow',
};

/** Prints a call's events as they are committed, until it ends. */
export async function printTranscript(core: Core, { recordingId, plan, done }: StartedCall): Promise<void> {
  const { binding, version, url } = plan.endpoint;
  print(`${styled('bold', inert(plan.agent.name))} ${styled('dim', `${BINDING_LABELS[binding]} ${version} ${url}`)}`);
  const printer = new TranscriptPrinter();
  let next = 0;
  let printing = Promise.resolve();
  const catchUp = (): Promise<void> =>
    (printing = printing.then(async () => {
      const page = await core.recorder.transcript(recordingId, next);
      next = page.next;
      printer.print(page.entries);
    }));
  // A failure shows in the last call, which is awaited.
  const unsubscribe = core.on('recordingChanged', () => void catchUp().catch(() => {}));
  // A reader such as `head` has gone, and the task may never end.
  process.stdout.once('error', () => core.calls.stop(recordingId));
  await done.finally(unsubscribe);
  await catchUp();
  printer.endLine();
}

/** Prints rows as lines, and the text of artifacts and messages whole, as it grows. */
export class TranscriptPrinter {
  private run: number | undefined;
  private midLine = false;

  print(entries: readonly TranscriptEntry[]): void {
    for (const { run, row, text } of entries) {
      if (run !== this.run) {
        this.endLine();
        print(lineFor(row, text !== ''));
      }
      this.run = run;
      if (text === '') continue;
      process.stdout.write(inert(text));
      this.midLine = !text.endsWith('\n');
    }
  }

  endLine(): void {
    if (this.midLine) print();
    this.midLine = false;
  }
}

export function printOutcome(
  { task, contextId, problem, error, findings, duration }: Outcome,
  agent: string,
  options: CallOptions = {},
): void {
  if (task) {
    const ids = `task ${task.id}${contextId ? ` · context ${contextId}` : ''} · ${formatDuration(duration)}`;
    print(`\n${stateWord(task.state)} ${styled('dim', inert(ids))}`);
  }
  if (task && isInterrupted(task.state)) {
    const how = task.state === 'auth-required' ? 'Add credentials, then continue' : 'Answer';
    print(inert(`${how} with: ${answerCommand(agent, task.id, contextId, options)}`));
  }
  if (findings.length > 0) print();
  printFindings(findings);
  if (problem) printNote('error', problem.message);
  if (error?.details) printNote('info', error.details);
}

function lineFor(
  { time, kind, source, label, state, title, detail, mark, finding }: Row,
  textFollows: boolean,
): string {
  const arrow = kind === 'request' ? '→' : source === 'push' ? '⇠' : '←';
  const what = source === 'push' || source === 'poll' ? `${source} ${label}` : label;
  const words = [
    state && stateWord(state),
    mark && styled('yellow', mark),
    textFollows && kind !== 'artifact' ? '' : inert(title),
    textFollows && source !== 'push' ? '' : styled('dim', inert(detail)),
    finding && styled(finding.level === 'error' ? 'red' : 'yellow', `[${finding.rule}]`),
  ];
  const start = `${styled('dim', formatDuration(time).padStart(8))} ${arrow} ${what.padEnd(10)}`;
  return [start, ...words.filter(Boolean)].join(' ').trimEnd();
}

function stateWord(state: State): string {
  return styled(STATE_STYLES[state] ?? 'dim', state);
}
