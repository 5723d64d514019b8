import type { CheckFinding } from '../../shared/conformance/check-report';
import { byLevel } from '../../shared/rules/finding';

/** The field that a pointer ends in, without the envelope and wrappers that differ by binding and operation. */
function fieldOf(pointer: string): string {
  return pointer
    .replace(/\/\d+(?=\/|$)|^\/result/g, '')
    .split('/')
    .at(-1)!;
}

/** One cause gives one finding, on however many interfaces and in however many probes it shows. */
export function addFinding(findings: CheckFinding[], finding: CheckFinding): void {
  const known = findings.find(
    ({ rule, pointer, on }) => rule === finding.rule && on.length > 0 && fieldOf(pointer) === fieldOf(finding.pointer),
  );
  if (known) {
    known.count += finding.count;
    known.on = [...new Set([...known.on, ...finding.on])].sort();
  } else {
    findings.push(finding);
    findings.sort(byLevel);
  }
}
