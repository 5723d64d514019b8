import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runCheck } from '../../electron/conformance/run-check';
import { ROOT } from '../../scripts/root';
import { closing, testCore } from '../support/core';
import { PEERS } from './peers';
import { startPeer } from './start-peer';

/** The rules that the table in docs/conformance.md lists for a peer. */
function listedFor(peer: string): string[] {
  const [, section] = readFileSync(join(ROOT, 'docs/conformance.md'), 'utf8').split('## The official SDKs');
  const rows = section!.matchAll(/^\| `([\w/-]+)` +\| ([^|]+)\|/gm);
  const names = (cell: string) => cell.split(',').map((name) => name.trim());
  return [...rows]
    .filter(([, , peers]) => names(peers!).some((name) => name === peer || name === 'all'))
    .map(([, rule]) => rule!);
}

// A new failure is either confirmed against the specification and added to that table, or a bug of ours.
test.each(PEERS)(
  'the check finds on $name what the documentation lists',
  async ({ name, deviations }) => {
    const peer = closing(await startPeer(name));
    const report = await runCheck(testCore(), {
      agent: peer.url,
      scope: 'all',
      prompts: { long: 'hold', input: 'ask' },
    });
    expect(report.obstacles).toEqual([]);
    expect(report.grid.filter(({ declared, observed }) => declared !== (observed === 'served'))).toEqual([]);

    const known = deviations.flatMap(({ rules = [] }) => rules);
    const found = report.findings.filter(({ rule, level }) => level !== 'info' && !known.includes(rule));
    const expected = Object.fromEntries(listedFor(name).map((rule) => [rule, expect.any(String)]));
    expect(Object.fromEntries(found.map(({ rule, on, message }) => [rule, `${on}: ${message}`]))).toEqual(expected);
  },
  120_000,
);
