import type { CardView, CatalogueEntry } from '../../shared/card/card-report';
import { describeRequirements, describeScheme } from '../../shared/card/describe-security';
import type { CardChange } from '../../shared/card/diff-cards';
import { readCard } from '../../shared/card/read-card';
import { SIGNATURE_LABELS } from '../../shared/card/signature/signature-check';
import { excerpt, formatCount } from '../../shared/format';
import { inert, print, printFindings, styled, type Style } from '../output';

export interface Comparison {
  title: string;
  changes: CardChange[];
  note?: string;
}

const LABEL_WIDTH = 14;
const USABLE: Record<string, [string, Style]> = {
  yes: ['usable', 'green'],
  partly: ['usable if lenient', 'yellow'],
  no: ['not usable', 'red'],
};

export function printCard(view: CardView, comparison: Comparison | undefined, mask: (text: string) => string): void {
  const { agent, routes, served, clients, signatures, findings } = view;
  const card = readCard(agent.card);
  // One line each, so that no card can forge a row.
  const line = (text: string): string => inert(excerpt(mask(text), 400));
  const rows = (label: string, values: (string | undefined | false)[]): void =>
    values
      .filter(Boolean)
      .forEach((value, index) => print(styled('dim', (index ? '' : label).padEnd(LABEL_WIDTH)) + value));

  print([styled('bold', line(agent.name)), line(card.version), styled('dim', view.release)].filter(Boolean).join('  '));
  if (card.description) print(line(card.description));
  print();
  rows('Provider', [card.provider && line(`${card.provider.organization} ${card.provider.url}`)]);
  rows('Fetched from', [line(agent.cardUrl ?? agent.address)]);
  rows(
    'Calls go to',
    routes.map(({ endpoint, written, bindingName, versionName, tenant, overridden }) => {
      if (!endpoint && !written) return 'nowhere';
      const notes = [
        tenant && `tenant ${tenant}`,
        overridden && `saved override; the card says ${written || 'nothing'}`,
        !endpoint && 'cannot be called',
        endpoint && !overridden && !endpoint.pointer && 'a guess; the card gives no usable address',
      ].filter(Boolean);
      const what = `${bindingName} ${versionName}${notes.length > 0 ? `, ${notes.join(', ')}` : ''}`;
      return `${line(endpoint?.url ?? written)}  ${styled('dim', line(what))}`;
    }),
  );
  if (served) {
    const caching = [
      served.cacheControl,
      served.etag && `ETag ${served.etag}`,
      served.status === 304 && 'not modified',
    ];
    rows('Caching', [line(caching.filter(Boolean).join(' · ') || 'no headers')]);
  }
  const { streaming, pushNotifications, extendedAgentCard, extensions = [] } = card.capabilities;
  const offered = [
    streaming && 'streaming',
    pushNotifications && 'push notifications',
    extendedAgentCard && 'extended card',
  ];
  rows('Capabilities', [offered.filter(Boolean).join(', ') || 'none']);
  rows(
    'Extensions',
    extensions.map(({ uri, required }) => line(uri + (required ? ' (required)' : ''))),
  );
  rows('Takes', [line(card.defaultInputModes.join(', '))]);
  rows('Gives', [line(card.defaultOutputModes.join(', '))]);
  rows('Security', [
    card.securityRequirements?.length
      ? line(`needs ${describeRequirements(card.securityRequirements)}`)
      : 'no sign-in required',
    ...Object.entries(card.securitySchemes ?? {}).map(([name, scheme]) => line(`${name}: ${describeScheme(scheme)}`)),
  ]);
  rows(
    'Skills',
    card.skills.map(
      ({ id, name, description }) => `${line(name || id)}  ${styled('dim', line(excerpt(description, 100)))}`,
    ),
  );
  rows(
    'Signatures',
    signatures.length === 0
      ? ['none']
      : signatures.flatMap(({ kid, alg, verdict, verified, detail }) => [
          `${styled(verified ? 'green' : 'yellow', SIGNATURE_LABELS[verdict])}  ${styled('dim', line([kid, alg].filter(Boolean).join(', ')))}`,
          line(detail),
        ]),
  );
  if (signatures.some(({ keysWithheld }) => keysWithheld))
    rows('', ['Add --fetch-keys to fetch them, or give a key with --jwks.']);
  for (const { version, usable, reason } of clients) {
    const [word, style] = USABLE[usable]!;
    rows(`${version} client`, [`${styled(style, word)}. ${line(reason)}`]);
  }

  if (comparison) {
    print(`\n${styled('bold', line(comparison.title))}`);
    if (comparison.note) print(line(comparison.note));
    if (comparison.changes.length === 0) print('No differences.');
    for (const { kind, pointer, before, after } of comparison.changes) {
      print(`${styled('dim', kind.padEnd(8))}${line(pointer)}  ${line([before, after].filter(Boolean).join(' → '))}`);
    }
  }
  print();
  if (findings.length === 0) print('No findings.');
  printFindings(findings.map((finding) => ({ ...finding, message: mask(finding.message) })));
}

export function printCatalogue(entries: readonly CatalogueEntry[]): void {
  print(`A catalogue of ${formatCount(entries.length, 'agent')}`);
  for (const { name, location, problem } of entries) {
    const rest = problem ?? (location === name ? '' : (location ?? ''));
    print(`${styled('bold', inert(excerpt(name)))}  ${inert(excerpt(rest))}`.trimEnd());
  }
}
