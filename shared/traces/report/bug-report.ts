import { toText } from '../../bytes';
import type { Run } from '../../fold/timeline';
import { excerpt, formatCount, formatDuration } from '../../format';
import { inert } from '../../inert';
import type { Row } from '../../recording/views';
import { ruleOf } from '../../rules/catalogue';
import type { Finding } from '../../rules/finding';
import { describeRow } from '../../views/describe-row';
import type { RecordingViews } from '../../views/recording-views';
import { requestGroupsOf } from '../select-exchanges';
import { arrowOf, describeRemoved, factsOf, headingOf, type ReportSource } from './facts';
import { commandFor } from './reproduce';

/** An issue on GitHub takes 65,536 characters. */
const MOST = { characters: 60_000, steps: 30, findings: 12, commands: 4, evidence: 700 };

/** A row, or the number of rows that were left out. */
type Step = Row | number;

/** Markdown to paste into an issue. Whatever an agent or a user wrote stands in code, where it is inert. */
export function bugReport({ recordings, removed, createdBy, maskText }: ReportSource): string {
  const sections: string[] = [];
  let length = 0;
  for (const views of recordings) {
    const section = inert(maskText(reportOn(views)));
    length += section.length;
    if (length > MOST.characters && sections.length > 0) break;
    sections.push(section);
  }
  const more = recordings.length - sections.length;
  if (more > 0) sections.push(`${formatCount(more, 'more recording')} did not fit. The trace holds them all.`);
  const masked = removed.length > 0 ? ` Removed: ${code(describeRemoved(removed))}.` : '';
  return `${sections.join('\n\n')}\n\n---\n\nRecorded with ${createdBy}.${masked}\n`;
}

function reportOn(views: RecordingViews): string {
  const { fold } = views;
  const findings = fold.findings.all();
  const steps = stepsOf(fold.timeline.runs);
  const grave = findings.find(({ level }) => level !== 'info');
  const outcome = fold.task ? `the task is ${fold.task.state}` : 'a recorded call';
  const headline = fold.problem?.error
    ? code(fold.problem.error.name)
    : grave
      ? prose(ruleOf(grave.rule).title)
      : outcome;
  const listed = findings.slice(0, MOST.findings);
  return [
    `## ${code(fold.info.agentName)}: ${headline}`,
    fold.problem && fenced(excerpt(fold.problem.message, 1000), 'text'),
    factsOf(fold)
      .map(([name, value]) => `- **${name}:** ${code(value)}`)
      .join('\n'),
    '### Steps',
    steps.map((step, index) => `${index + 1}. ${stepLine(step)}`).join('\n'),
    fenced(diagram(steps, fold.info.agentName), 'mermaid'),
    '### Findings',
    ...(listed.length > 0 ? listed.map((finding) => findingText(finding, views)) : ['No rule was broken.']),
    findings.length > listed.length && `And ${formatCount(findings.length - listed.length, 'more finding')}.`,
    ...reproduction(views),
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** The start, the end, and the rows with findings between them. */
function stepsOf(runs: readonly Run[]): Step[] {
  const third = MOST.steps / 3;
  const flagged = new Set(runs.filter((run) => run.finding).slice(0, third));
  const steps: Step[] = [];
  for (const run of runs) {
    const last = steps.at(-1);
    if (runs.length <= MOST.steps || run.index < third || run.index >= runs.length - third || flagged.has(run)) {
      steps.push(describeRow(run.events[0]!, run));
    } else if (typeof last === 'number') steps[steps.length - 1] = last + 1;
    else steps.push(1);
  }
  return steps;
}

function stepLine(step: Step): string {
  if (typeof step === 'number') return `_${formatCount(step, 'more row')}_`;
  const { time, title, detail, finding } = step;
  return [
    `${formatDuration(time)} ${arrowOf(step)} **${headingOf(step)}**`,
    title && code(title, 120),
    detail && `(${code(detail, 120)})`,
    finding && `**[${finding.rule}]**`,
  ]
    .filter(Boolean)
    .join(' ');
}

function diagram(steps: readonly Step[], agentName: string): string {
  const lines = steps.flatMap((step) => {
    if (typeof step === 'number') return `Note over C,A: ${formatCount(step, 'more row')}`;
    const { kind, source, title, detail, count, finding } = step;
    const broke = kind === 'error' || kind === 'invalid';
    const arrow = source === 'push' ? 'A-)C' : kind === 'request' ? 'C->>A' : broke ? 'A--xC' : 'A-->>C';
    const about =
      kind === 'request' ? [detail, title] : [headingOf(step), title, count > 1 && `× ${formatCount(count)}`];
    const line = `${arrow}: ${mermaidText(about.filter(Boolean).join(' '))}`;
    return finding ? [line, `Note over A: ${finding.rule}`] : line;
  });
  return ['sequenceDiagram', 'participant C as Client', `participant A as ${mermaidText(agentName)}`, ...lines].join(
    '\n  ',
  );
}

function mermaidText(text: string): string {
  return (excerpt(text, 60) || '?').replace(/[^\p{L}\p{N} .,/?×·…-]/gu, (character) => `#${character.codePointAt(0)};`);
}

function findingText({ rule, level, message, pointer, count, event }: Finding, views: RecordingViews): string {
  const { title, clause, why, fix } = ruleOf(rule);
  const where = [code(rule), prose(clause), pointer && `at ${code(pointer)}`, count > 1 && formatCount(count, 'time')];
  return [
    `#### ${level[0]!.toUpperCase()}${level.slice(1)}: ${prose(title)}`,
    where.filter(Boolean).join(' · '),
    `${code(message, 400)}\n\n${prose(why)}\n\n**Fix:** ${prose(fix)}`,
    level !== 'info' && event !== undefined && evidenceAt(event, views),
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** The event's JSON or, where it could not be read, its bytes. */
function evidenceAt(event: number, views: RecordingViews): string | undefined {
  const { json, raw, row } = views.event(event, false);
  const readable = row.kind === 'invalid' && views.fold.exchanges[row.exchange]?.call?.binding !== 'grpc';
  const content = json ?? (readable ? raw : undefined);
  if (!content?.size) return undefined;
  const text = toText(views.contents.read(content.ref, 0, MOST.evidence)).trimEnd();
  return fenced(content.size > MOST.evidence ? `${text}…` : text, json ? 'json' : 'text');
}

function reproduction(views: RecordingViews): string[] {
  const groups = requestGroupsOf(views.fold).filter(({ first }) => first.call);
  if (groups.length === 0) return [];
  const commands = groups.slice(0, MOST.commands).flatMap((group) => commandFor(views, group) ?? []);
  const notes = [
    groups.length > 1 && 'Put the task and context ids of each new reply into the next command.',
    commands.some(({ cut }) => cut) && 'Values that end in … are cut short here.',
    commands.length < groups.length && `${formatCount(groups.length - commands.length, 'request')} did not fit.`,
    'With the trace, `a2a-lens replay FILE` plays the agent’s side back.',
  ];
  return ['### To reproduce', ...commands.map(({ text }) => fenced(text, 'sh')), notes.filter(Boolean).join(' ')];
}

/** The catalogue's sentences, which can hold angle brackets and underscores outside their code. */
function prose(text: string): string {
  return text.replace(/`[^`]*`|[<*_]/g, (found) => (found.length > 1 ? found : `\\${found}`));
}

function fence(text: string, least: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return '`'.repeat(Math.max(least, longest + 1));
}

function code(text: string, length = 300): string {
  const line = excerpt(text, length) || '?';
  const ticks = fence(line, 1);
  return ticks.length > 1 ? `${ticks} ${line} ${ticks}` : `${ticks}${line}${ticks}`;
}

function fenced(text: string, language: string): string {
  const ticks = fence(text, 3);
  return `${ticks}${language}\n${text}\n${ticks}`;
}
