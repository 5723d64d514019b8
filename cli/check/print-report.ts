import { describeTally, headline, isClean, untestedByReason } from '../../shared/conformance/check-report';
import type { CheckReport } from '../../shared/conformance/check-report';
import { gridWords } from '../../shared/conformance/report-files';
import { formatCount, formatDuration } from '../../shared/format';
import { inert, print, printFindings, printNote, styled } from '../output';

/** The option that supplies what a reason asks for. */
const OPTION_HINTS: [RegExp, string][] = [
  [/needs a message that starts a long task/, '--long-prompt'],
  [/needs a message .*ask for input/, '--input-prompt'],
  [/needs a message .*ask for authorization/, '--auth-prompt'],
  [/needs a second identity/, '--other-identity-env'],
  [/needs the long wait/, '--patient'],
  [/unable to reach the receiver/, '--push-url'],
];

/** Rules that are named under one reason. The report files have them all. */
const MOST_NAMED = 8;

function printHeading(title: string): void {
  print();
  print(styled('bold', title));
}

function printTable(rows: string[][]): void {
  const widths = rows[0]!.map((_, column) => Math.max(...rows.map((row) => row[column]!.length)));
  for (const row of rows) print(`  ${row.map((cell, column) => cell.padEnd(widths[column]!)).join('   ')}`.trimEnd());
}

export function printReport(report: CheckReport): void {
  const { interfaces, probes, findings, comparison, obstacles, notes } = report;
  print(`${styled('bold', inert(report.agentName))} ${styled('dim', inert(report.agent))}`);
  printHeading('Declared and observed');
  printTable(gridWords(report));

  const untested = untestedByReason(probes);
  if (untested.length > 0) printHeading('Not tested');
  for (const [reason, rules] of untested) {
    const hints = OPTION_HINTS.filter(([pattern]) => pattern.test(reason)).map(([, option]) => option);
    print(`  ${inert(reason)}${hints.length > 0 ? ` (${hints.join(' or ')})` : ''}`);
    const more = rules.length > MOST_NAMED ? ` and ${formatCount(rules.length - MOST_NAMED)} more` : '';
    print(styled('dim', `    ${rules.slice(0, MOST_NAMED).join(', ')}${more}`));
  }

  const differences = comparison.filter(({ differs }) => differs);
  if (differences.length > 0) printHeading('Bindings differ');
  for (const { request, answers } of differences) {
    print(`  ${request}`);
    printTable(Object.entries(answers).map(([label, answer]) => [`  ${label}`, answer]));
  }

  if (findings.length > 0) printHeading('Findings');
  for (const finding of findings) {
    const everywhere = interfaces.length > 1 && finding.on.length === interfaces.length;
    const where = everywhere ? 'Every interface' : finding.on.join(', ') || 'Card';
    printFindings([{ ...finding, message: `${where}: ${finding.message}` }]);
  }

  if (report.scope === 'all') {
    printHeading('Probes');
    printTable(interfaces.map(({ label }) => [label, describeTally(probes.filter(({ on }) => on === label))]));
  }
  print();
  const cost = `${formatCount(report.tasksCreated, 'task')} created, in ${formatDuration(report.milliseconds)}`;
  print(`${styled(isClean(report) ? 'green' : 'red', headline(report))}. ${describeTally(probes)}; ${cost}.`);
  for (const obstacle of obstacles) printNote('error', obstacle);
  for (const note of notes) printNote('warning', note);
}
