import type { StartedCall } from '../../electron/calls/calls';
import { diagnose } from '../../electron/doctor/diagnose';
import type { Core } from '../../electron/engine/core';
import { readRoutes } from '../../shared/card/agent';
import { Located } from '../../shared/card/located';
import { correctedCommand, type TypedCommand } from '../../shared/doctor/corrected-command';
import { diagnoseConnect } from '../../shared/doctor/diagnose-connect';
import type { Diagnosis } from '../../shared/doctor/diagnosis';
import { parseJson } from '../../shared/json/json';
import type { Finding } from '../../shared/rules/finding';
import { inert, printFailureJson, printNote, styled } from '../output';

type Step = [label: string, command: string | undefined];

/** A diagnosis as a command gives it: masked, and with its remedies as commands. */
export interface Advice extends Pick<Diagnosis, 'cause' | 'title' | 'declared' | 'observed' | 'advice'> {
  steps: { label: string; command: string }[];
}

/** The likely cause of a call's trouble with the corrected command, if the doctor knows one. */
export async function adviseOnCall(core: Core, { recordingId, plan }: StartedCall): Promise<Advice | undefined> {
  const diagnosis = await diagnose(core, recordingId);
  if (!diagnosis) return undefined;
  const { agent } = plan.request;
  const typed = { args: process.argv.slice(2), agent };
  const about = (name: string, ...more: string[]): string | undefined =>
    correctedCommand({ args: [name, agent], agent }, {}, more);
  const [first] = diagnosis.remedies;
  const steps = retries(diagnosis, typed);
  // That option sets the card's first address only.
  const [route] = readRoutes(new Located(parseJson(plan.agent.card)), {});
  if (first?.change.url && first.overrides === route?.written) {
    steps.splice(1, 0, ['Keep that address', about('card', '--calls-go-to', first.change.url)]);
  } else if (first?.change.url === '' && first.overrides !== undefined && !plan.request.url) {
    steps[0] = ['Remove the override', about('card', '--calls-go-to', 'card')];
  }
  if (diagnosis.look === 'grid') steps.push(['See what each interface really speaks', about('check', '--grid')]);
  if (diagnosis.look === 'card-diff')
    steps.push(["Compare with the agent's own card", about('card', '--diff', 'DIRECT_URL')]);
  return adviceOf(diagnosis, steps, core.secrets.maskText);
}

/** The cause alone, for a call that someone else made. */
export async function adviseOnRecording(core: Core, recordingId: string): Promise<Advice | undefined> {
  const diagnosis = await diagnose(core, recordingId);
  return diagnosis && adviceOf(diagnosis, [], core.secrets.maskText);
}

/** Says what stopped a command and, when that is a card that could not be read, the cause and the corrected command. */
export function printFailure(error: Error, agent: string | undefined, json?: boolean, findings?: Finding[]): void {
  const diagnosis = agent === undefined ? undefined : diagnoseConnect(agent, error);
  const advice = diagnosis && adviceOf(diagnosis, retries(diagnosis, { args: process.argv.slice(2), agent: agent! }));
  if (json) printFailureJson(error, findings, advice);
  printNote('error', error.message);
  printAdvice(advice);
}

/** A command that already signs in is not helped by a second credential, but its OAuth client can ask for scopes. */
function signInWords({ cause, signIn, scopes = [] }: Diagnosis, { args }: TypedCommand): string[] | undefined {
  const has = (option: string): boolean => args.some((word) => word.split('=', 1)[0] === option);
  if (cause !== 'credentials' || !signIn) return signIn;
  if (has('--client-id')) return scopes.length > 0 ? scopes.flatMap((scope) => ['--scope', scope]) : undefined;
  return has(signIn[0]!) ? undefined : signIn;
}

function retries(diagnosis: Diagnosis, typed: TypedCommand): Step[] {
  const { remedies } = diagnosis;
  const signIn = signInWords(diagnosis, typed);
  if (signIn) return [['Try again with', correctedCommand(typed, {}, signIn)]];
  return remedies.map(({ label, change, exposesCredentials }) => [
    exposesCredentials ? `${label} (any credentials then travel in the clear)` : label,
    correctedCommand(typed, change),
  ]);
}

function adviceOf(diagnosis: Diagnosis, steps: Step[], mask = (text: string) => text): Advice {
  const { cause, title, declared, observed, advice } = diagnosis;
  return {
    cause,
    title: mask(title),
    declared: declared && mask(declared),
    observed: mask(observed),
    advice: mask(advice),
    steps: steps.flatMap(([label, command]) => (command ? { label: mask(label), command: mask(command) } : [])),
  };
}

export function printAdvice(diagnosis: Advice | undefined): void {
  if (!diagnosis) return;
  const { title, declared, observed, advice, steps } = diagnosis;
  const { stderr } = process;
  const lines = [
    styled('bold', `Likely cause: ${inert(title)}`, stderr),
    declared && `  ${styled('dim', 'Declared', stderr)}  ${inert(declared)}`,
    `  ${styled('dim', 'Observed', stderr)}  ${inert(observed)}`,
    advice && `  ${inert(advice)}`,
    ...steps.map(({ label, command }) => `${inert(label)}:\n  ${inert(command)}`),
  ];
  stderr.write(`\n${lines.filter(Boolean).join('\n')}\n`);
}
