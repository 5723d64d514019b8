import { join } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { expect, test } from 'vitest';
import { ROOT } from '../../scripts/root';
import { RULES, type Rule } from '../../shared/rules/catalogue';

const PAGE = join(ROOT, 'docs/rules.md');

/** Why a rule is lower than a first reading of its clause suggests. */
const LOWERED: Partial<Record<keyof typeof RULES, string>> = {
  'card/undeclared-binding': '§5.2 says that a card must list every binding, but §8.3.1 only that it should.',
  'stream/out-of-order': 'The clause is about the order of events. Timestamps only hint at that.',
  'stream/buffered': 'It is inferred from timing, which a stalled network can mimic.',
  'auth/required-without-message': 'A prior agreement may stand in for the message, and that cannot be seen.',
  'push/not-delivered': 'The agent may have tried, and found the receiver out of reach.',
  'push/delete-not-idempotent':
    'The clause asks only for the same effect, which an error on the second delete may have.',
  'transport/no-hsts': 'Only browsers honour the header, and few A2A clients are browsers.',
  'rest/content-type': '1.0.0 asked for application/json under the same version number, and clients take both.',
  'error/info-missing-jsonrpc': 'The code already names the error, and 1.0.1 only recommends the detail.',
  'task/output-not-artifact': 'Whether a status message is a result is a guess.',
  'extension/not-echoed': 'Only the guide asks for the header, and the extension may not have applied.',
};

const NOT_CHECKED = [
  ['Timestamps without milliseconds', '§5.6.1 allows them where no better time is known.'],
  ['An extension URI without a version', 'There is no telling what in a URI is a version.'],
  ['A stream that closes at auth-required', '§7.6.1 would keep it open, while §11.7 closes it.'],
  ['A context id that the client made up', '§3.4.1 allows it, and it may have come from another recording.'],
  ['One secret for several webhooks', 'Secrets are masked before any rule runs.'],
  ['A notification that is not answered with 2xx', 'The built-in receiver does that only when it is told to.'],
];

test('docs/rules.md is current (rewrite it with `npx vitest run rules-page -u`)', async () => {
  await expect(await format(page(), { ...(await resolveConfig(PAGE)), filepath: PAGE })).toMatchFileSnapshot(PAGE);
});

function page() {
  const rules = Object.entries<Rule>(RULES);
  const families = [...new Set(rules.map(([id]) => id.split('/')[0]!))].toSorted();
  const passive = rules.filter(([, { mode }]) => mode === 'passive').length;
  const lowered = rules.flatMap(([id, { level, lower }]) => {
    const reason = lower ?? LOWERED[id as keyof typeof RULES];
    return reason ? [[`\`${id}\``, level, reason]] : [];
  });
  return `<!-- Written from shared/rules/catalogue by \`npx vitest run rules-page -u\`. -->

# Rules

${passive} rules watch every card, call, tap and opened trace. The ${rules.length - passive} that are marked _probe_ need a request of their own, so only the conformance check runs them.

| Level | Means |
| --- | --- |
| error | The specification demands it, and the recording proves the breach. |
| warning | The specification recommends it, or the finding is an inference. |
| info | A hint. |

One cause gives one finding, and repeats are counted. Advice on TLS and caching stays quiet on loopback. Clauses refer to specifications 1.0.1 and 0.3.0. [Compatibility](compatibility.md) lists the findings that the official SDKs raise.

## Muting a rule

| For | How |
| --- | --- |
| An agent | The bell on a finding. Its muted rules are listed under the findings, and in the agent's menu. |
| One command | \`--mute RULE\` on \`send\`, \`run\`, \`trace show\`, \`tap\`, \`call\`, \`check\` and \`card\`. |
| A collection | \`mute:\` in its \`collection.yml\`. |

A muted rule leaves the findings, the counts, the timeline and \`--json\`, in the window and on the command line. Recordings and traces keep every frame, so unmuting brings it all back. A conformance check ignores an agent's muted rules. In the history list, the error count is updated for the agent's latest 200 recordings of up to 1 MiB, and for those that are open.

${families
  .map((family) =>
    section(
      family,
      rules.filter(([id]) => id.startsWith(`${family}/`)),
    ),
  )
  .join('\n\n')}

## Lowered levels

${table(['Rule', 'Level', 'Reason'], lowered)}

## Not checked

${table(['What', 'Reason'], NOT_CHECKED)}
`;
}

function section(family: string, rules: [string, Rule][]) {
  const entries = rules.map(([id, { level, versions, mode, clause, title, why, fix }]) => {
    const facts = [level, versions.length === 1 && `${versions[0]} only`, mode === 'active' && '_probe_', clause];
    return `- **\`${id}\`: ${title}** (${facts.filter(Boolean).join(', ')}). ${why} _Fix:_ ${fix}`;
  });
  return `## ${family}\n\n${entries.join('\n')}`;
}

function table(head: string[], rows: string[][]) {
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
