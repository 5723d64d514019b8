import { formatCount, formatDuration } from '../format';
import { BINDING_LABELS, BINDINGS, VERSIONS } from '../protocol/wire';
import { junitXml, type JunitCase } from '../reports/junit';
import { ruleOf } from '../rules/catalogue';
import type { Finding } from '../rules/finding';
import {
  describeCell,
  describeTally,
  headline,
  isClean,
  probeRows,
  tally,
  untestedByReason,
  VERDICT_LABELS,
  type CheckReport,
  type ProbeResult,
} from './check-report';

export const REPORT_FILES = {
  markdown: { label: 'Markdown', extension: 'md', write: markdownReport },
  junit: { label: 'JUnit XML', extension: 'xml', write: junitReport },
  json: { label: 'JSON', extension: 'json', write: jsonReport },
};

function jsonReport(report: CheckReport): string {
  const { format: _format, recordingIds: _ids, startedAt, findings, ...rest } = report;
  const whole = {
    ok: isClean(report),
    summary: tally(report.probes),
    findings: findings.map(({ event: _event, ...finding }) => finding),
    startedAt: new Date(startedAt).toISOString(),
    ...rest,
  };
  return `${JSON.stringify(whole, undefined, 2)}\n`;
}

function junitCase(name: string, { rule, level, message }: Pick<Finding, 'rule' | 'level' | 'message'>): JunitCase {
  const { why, fix, clause } = ruleOf(rule);
  return { name, verdict: { kind: 'failure', message: `${level}: ${message}`, detail: `${why}\n${fix}\n${clause}` } };
}

function probeCase({ rule, title, verdict, message = '', milliseconds }: ProbeResult): JunitCase {
  const name = `${rule}: ${title}`;
  if (verdict === 'failed') return { ...junitCase(name, { rule, message, level: ruleOf(rule).level }), milliseconds };
  if (verdict === 'passed') return { name, milliseconds, output: message };
  return { name, milliseconds, verdict: { kind: 'skipped', message } };
}

function junitReport({ agentName, status, interfaces, probes, findings, obstacles }: CheckReport): string {
  const failed = new Set(probes.filter(({ verdict }) => verdict === 'failed').map(({ rule }) => rule));
  const others = findings
    .filter(({ rule, level }) => level !== 'info' && !failed.has(rule))
    .map((finding) => junitCase(`${finding.rule} ${finding.pointer}`.trim(), finding));
  const halts = [...obstacles, ...(status === 'stopped' ? ['The check was stopped.'] : [])].map(
    (message): JunitCase => ({ name: 'The check runs to its end', verdict: { kind: 'error', message } }),
  );
  const suites = [
    ...interfaces.map(({ label }) => ({ name: label, cases: probes.filter(({ on }) => on === label).map(probeCase) })),
    { name: 'Card and traffic', cases: [...others, ...halts] },
  ];
  return junitXml(
    `Conformance of ${agentName}`,
    suites.filter(({ cases }) => cases.length > 0),
  );
}

/** An agent's words must not become a link, an image, a mention, HTML or another table cell. */
function plain(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>|~&#!@$]|:(?=\/\/)|(?<=www)\./gi, '\\$&');
}

function table(head: string[], rows: string[][]): string {
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

function section(title: string, blocks: string[], separator = '\n\n'): string[] {
  return blocks.length > 0 ? [`## ${title}`, blocks.join(separator)] : [];
}

/** The grid's cells as words: a row for each version, a column for each binding. */
export function gridWords({ grid }: CheckReport): string[][] {
  const words = (version: string, binding: string): string =>
    grid
      .filter((cell) => cell.version === version && cell.binding === binding)
      .map(describeCell)
      .join('; ');
  return [
    ['Version', ...BINDINGS.map((binding) => BINDING_LABELS[binding])],
    ...VERSIONS.map((version) => [version, ...BINDINGS.map((binding) => words(version, binding) || '–')]),
  ];
}

function markdownReport(report: CheckReport): string {
  const { agent, agentName, startedAt, milliseconds, probes, comparison, obstacles, notes } = report;
  const labels = report.interfaces.map(({ label }) => label);
  const [gridHead, ...gridRows] = gridWords(report);
  const findings = report.findings.map(({ rule, level, message, pointer, count, on }) => {
    const { title, why, fix, clause } = ruleOf(rule);
    const where = [on.join(', ') || 'In the card', pointer && `at ${pointer}`, count > 1 && formatCount(count, 'time')];
    const facts = [`Where: ${where.filter(Boolean).join(' · ')}`, `Why: ${why}`, `Fix: ${fix}`, `Clause: ${clause}`];
    return `### ${title} (${level}, \`${rule}\`)\n\n${plain(message)}\n\n${facts.map((fact) => `- ${plain(fact)}`).join('\n')}`;
  });
  const verdicts = probeRows(probes).map(({ rule, title, results }) => [
    `${title} (\`${rule}\`)`,
    ...labels.map((label) => {
      const verdict = results.find(({ on }) => on === label)?.verdict;
      return verdict === 'failed' ? '**failed**' : verdict ? VERDICT_LABELS[verdict] : '–';
    }),
  ]);
  const answers = comparison.map(({ request, answers: given, differs }) => [
    differs ? `**${request} (differs)**` : request,
    ...labels.map((label) => plain(given[label] ?? '–')),
  ]);
  const untested = untestedByReason(probes).map(
    ([reason, rules]) => `- ${plain(reason)} (${rules.map((rule) => `\`${rule}\``).join(', ')})`,
  );
  const blocks = [
    `# Conformance of ${plain(agentName)}`,
    `**${headline(report)}.** Probes: ${describeTally(probes)}.`,
    `Checked ${plain(agent)} at ${new Date(startedAt).toISOString()}, in ${formatDuration(milliseconds)}.`,
    ...section(
      'Notes',
      [...obstacles, ...notes].map((note) => `- ${plain(note)}`),
      '\n',
    ),
    ...section('Declared and observed', report.grid.length > 0 ? [table(gridHead!, gridRows)] : []),
    ...section('Findings', findings),
    ...section('Probes', verdicts.length > 0 ? [table(['Probe', ...labels], verdicts)] : []),
    ...section('Not tested', untested, '\n'),
    ...section('Bindings compared', answers.length > 0 ? [table(['Request', ...labels], answers)] : []),
  ];
  return `${blocks.join('\n\n')}\n`;
}
