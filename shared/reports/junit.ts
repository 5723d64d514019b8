export interface JunitCase {
  name: string;
  milliseconds?: number;
  /** `failure` is a check that did not hold, and `error` a case that could not run. Absent when it passed. */
  verdict?: { kind: 'failure' | 'error' | 'skipped'; message: string; detail?: string };
  output?: string;
}

export interface JunitSuite {
  name: string;
  cases: JunitCase[];
}

// XML 1.0 cannot hold these, not even as references.
const NOT_XML = /[^\t\n\r\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

function escaped(text: string, special = /[&<>\r]/g): string {
  return text.replace(NOT_XML, '\ufffd').replace(special, (character) => `&#${character.charCodeAt(0)};`);
}

function attributes(values: Record<string, string | number>): string {
  return Object.entries(values)
    .map(([name, value]) => ` ${name}="${escaped(String(value), /[&<>"\t\n\r]/g)}"`)
    .join('');
}

function seconds(cases: JunitCase[]): string {
  return (cases.reduce((sum, { milliseconds = 0 }) => sum + milliseconds, 0) / 1000).toFixed(3);
}

function totals(name: string, cases: JunitCase[]): string {
  const count = (kind: string): number => cases.filter(({ verdict }) => verdict?.kind === kind).length;
  const counts = { tests: cases.length, failures: count('failure'), errors: count('error'), skipped: count('skipped') };
  return attributes({ name, ...counts, time: seconds(cases) });
}

function caseLines(one: JunitCase, classname: string): string[] {
  const { name, verdict, output } = one;
  const start = `    <testcase${attributes({ name, classname, time: seconds([one]) })}`;
  const children = [
    verdict &&
      `      <${verdict.kind}${attributes({ message: verdict.message })}>${escaped(verdict.detail ?? '')}</${verdict.kind}>`,
    output && `      <system-out>${escaped(output)}</system-out>`,
  ].filter((line): line is string => !!line);
  return children.length > 0 ? [`${start}>`, ...children, '    </testcase>'] : [`${start}/>`];
}

/** A JUnit XML report, as CI systems read it. Any text is safe in it. */
export function junitXml(name: string, suites: JunitSuite[]): string {
  const all = suites.flatMap(({ cases }) => cases);
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites${totals(name, all)}>`,
    ...suites.flatMap((suite) => [
      `  <testsuite${totals(suite.name, suite.cases)}>`,
      ...suite.cases.flatMap((one) => caseLines(one, suite.name)),
      '  </testsuite>',
    ]),
    '</testsuites>',
    '',
  ].join('\n');
}
