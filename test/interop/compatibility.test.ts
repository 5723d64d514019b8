import { join } from 'node:path';
import { format, resolveConfig } from 'prettier';
import { expect, test } from 'vitest';
import { ROOT } from '../../scripts/root';
import { BINDING_LABELS, BINDINGS } from '../../shared/protocol/wire';
import { citation } from '../../shared/rules/citation';
import { sdkVersion } from './install-peer';
import { deviationsOn, type Interface, interfacesOf, type Peer, PEERS } from './peers';
import { STEPS } from './steps';

const PAGE = join(ROOT, 'docs/compatibility.md');

test('docs/compatibility.md says what the tests assert (rewrite it with `npx vitest run compatibility -u`)', async () => {
  await expect(await format(page(), { ...(await resolveConfig(PAGE)), filepath: PAGE })).toMatchFileSnapshot(PAGE);
});

function page() {
  const overview = PEERS.flatMap((peer) =>
    peer.versions.map((version) => [
      title(peer),
      version,
      ...BINDINGS.map((binding) => cell(peer, `${version} ${binding}`)),
    ]),
  );
  return `<!-- Written from test/interop/peers.ts and steps.ts by \`npx vitest run compatibility -u\`. -->

# Compatibility

\`npm run test:interop\` installs the official SDKs, starts a small agent on each, and takes every interface through the [steps](#steps) below: all 11 operations (10 in 0.3), by stream, wait, poll and push. The tests assert exactly the results and findings on this page.

${table(['Server', 'Protocol', ...BINDINGS.map((binding) => BINDING_LABELS[binding])], overview)}

Each exception is the SDK's, and is explained below. Where files fail, \`--base64-file-bytes\` sends them as that SDK expects; files from it are shown as they came, with a finding. Agents on the Java, .NET and Rust SDKs have not been tried.

## Where the SDKs depart from the specification

Clauses refer to specifications 1.0.1 and 0.3.0.

${PEERS.map(section).join('\n\n')}

## Steps

${table(
  ['Step', 'What it does'],
  Object.entries(STEPS).map(([name, step]) => [name, step.does]),
)}

The suite also checks, through the command line:

- A Python ${sdkVersion('python-1.1.2')} agent that offers only 1.0 JSON-RPC returns こんにちは intact. It answers -32009 without \`A2A-Version\` (\`-H 'A2A-Version:'\`) and -32601 to \`message/send\` (\`--protocol 0.3\`). Each is explained, with a corrected command that works.
- An agent on Python's bare \`http.server\` (HTTP+JSON, no streaming, a bearer token) is polled from submitted to completed.

## Running the tests

They need Python 3.15 with \`venv\` (set \`PYTHON\` to choose one), Go 1.27, and access to npm, PyPI and the Go module proxy. The SDKs are installed once, into \`~/.cache/a2a-lens/peers\` (\`XDG_CACHE_HOME\` moves it); delete that folder to start afresh. A peer that cannot be installed fails the run, with the reason.

The agents use each SDK's own handler, stores and push sender, with its 0.3 layer switched on. The Go agent also allows webhooks on loopback and names a user for ListTasks, since a2a-go refuses both by default.
`;
}

function title(peer: Peer) {
  return `${peer.sdk} ${sdkVersion(peer.name)}`;
}

function cell(peer: Peer, key: Interface) {
  const failing = deviationsOn(peer, key).flatMap(({ steps }) => Object.keys(steps ?? {}));
  return failing.length === 0 ? 'All steps' : `All but: ${failing.join(', ')}`;
}

function section(peer: Peer) {
  const rows = peer.deviations.map(({ on, what, clause, rules }) => [
    interfacesOf(peer.versions)
      .filter(({ key }) => on.includes(key))
      .map(({ version, binding }) => `${version} ${BINDING_LABELS[binding]}`)
      .join(', '),
    what,
    citation(clause),
    rules?.map((rule) => `\`${rule}\``).join(', ') ?? 'None',
  ]);
  return `### ${title(peer)}\n\n${table(['On', 'What it does', 'Clause', 'Findings'], rows)}`;
}

function table(head: string[], rows: string[][]) {
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}
