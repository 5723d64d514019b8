import type { StartedCall } from '../../electron/calls/calls';
import { diagnose } from '../../electron/doctor/diagnose';
import type { Core } from '../../electron/engine/core';
import { readRoutes } from '../../shared/card/agent';
import { Located } from '../../shared/card/located';
import { correctedCommand, type TypedCommand } from '../../shared/doctor/corrected-command';
import { diagnoseConnect } from '../../shared/doctor/diagnose-connect';
import type { Diagnosis } from '../../shared/doctor/diagnosis';
import { parseJson } from '../../shared/json/json';
import { inert, styled } from '../output';

type Step = [label: string, command: string | undefined];

/** Prints the likely cause of a call's trouble with the corrected command, if the doctor knows one. */
export async function printDiagnosis(core: Core, { recordingId, plan }: StartedCall): Promise<void> {
  const diagnosis = await diagnose(core, recordingId);
  if (!diagnosis) return;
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
  write(diagnosis, steps, core.secrets.maskText);
}

/** The cause alone, for a call that someone else made. */
export async function printRecordedDiagnosis(core: Core, recordingId: string): Promise<void> {
  const diagnosis = await diagnose(core, recordingId);
  if (diagnosis) write(diagnosis, [], core.secrets.maskText);
}

/** The cause and the corrected command, when no card could be read. */
export function printConnectDiagnosis(agent: string, error: unknown): void {
  const diagnosis = diagnoseConnect(agent, error);
  if (diagnosis) write(diagnosis, retries(diagnosis, { args: process.argv.slice(2), agent }));
}

function retries({ remedies, signIn }: Diagnosis, typed: TypedCommand): Step[] {
  if (signIn && !typed.args.includes(signIn[0]!)) return [['Try again with', correctedCommand(typed, {}, signIn)]];
  return remedies.map(({ label, change, exposesCredentials }) => [
    exposesCredentials ? `${label} (any credentials then travel in the clear)` : label,
    correctedCommand(typed, change),
  ]);
}

function write({ title, declared, observed, advice }: Diagnosis, steps: Step[], mask = (text: string) => text): void {
  const { stderr } = process;
  const safe = (text: string): string => inert(mask(text));
  const lines = [
    styled('bold', `Likely cause: ${safe(title)}`, stderr),
    declared && `  ${styled('dim', 'Declared', stderr)}  ${safe(declared)}`,
    `  ${styled('dim', 'Observed', stderr)}  ${safe(observed)}`,
    advice && `  ${safe(advice)}`,
    ...steps.map(([label, command]) => command && `${safe(label)}:\n  ${safe(command)}`),
  ];
  stderr.write(`\n${lines.filter(Boolean).join('\n')}\n`);
}
