import { parseKeys } from '../../electron/agents/card-keys';
import type { HeldCard } from '../../electron/agents/card-store';
import type { FetchOptions } from '../../electron/agents/discover-card';
import { inspectCard, withLegacyCard } from '../../electron/agents/inspect-card';
import { listCatalogue } from '../../electron/agents/list-catalogue';
import { readDocumentFile } from '../../electron/agents/read-document-file';
import { mutedRulesOf, withoutMuted } from '../../electron/doctor/muted-rules';
import type { Core } from '../../electron/engine/core';
import { timeLimit } from '../../electron/system/time-limit';
import { typedCallUrl } from '../../shared/card/address';
import { readRoutes, type Overrides } from '../../shared/card/agent';
import { compareCards } from '../../shared/card/diff-cards';
import { Located } from '../../shared/card/located';
import { overridesToCardOrigin } from '../../shared/card/overrides';
import { kindOfDocument } from '../../shared/card/parse-document';
import { readCard } from '../../shared/card/read-card';
import { parseJson } from '../../shared/json/json';
import { headerValue, type Header, type Version } from '../../shared/protocol/wire';
import { UserError } from '../../shared/user-error';
import { applyAuthOptions, type AuthOptions } from '../auth-options';
import type { MuteOptions } from '../mute-option';
import type { RequestOptions } from '../options';
import { findingsJson, inert, print } from '../output';
import { withCore } from '../with-core';
import { printCard, printCatalogue, type Comparison } from './print-card';
import { reportNoCard } from './report-no-card';

export interface CardOptions extends RequestOptions, AuthOptions, MuteOptions {
  protocol?: Version;
  refresh?: boolean;
  extended?: boolean;
  diff?: string;
  jwks?: string[];
  fetchKeys?: boolean;
  callsGoTo?: string;
  source?: boolean;
  canonical?: boolean;
}

const DEFAULT_SECONDS = 30;

export function showCard(input: string, options: CardOptions): Promise<void> {
  return withCore(async (core, interrupted) => {
    await applyAuthOptions(core, input, options, interrupted);
    const limit = timeLimit(options.timeout ?? DEFAULT_SECONDS);
    const version: Header[] = options.protocol === '0.3' ? [['A2A-Version', '0.3']] : [];
    const headers = [...version, ...(options.header ?? [])];
    try {
      await run(core, input, options, {
        headers,
        force: options.refresh,
        signal: AbortSignal.any([interrupted, limit]),
      });
    } catch (error) {
      await reportNoCard(input, error, options.json);
    }
  });
}

async function run(core: Core, input: string, options: CardOptions, fetching: FetchOptions): Promise<void> {
  const { agents, secrets } = core;
  const startedAt = Date.now();
  const printJson = (value: object): void => print(secrets.maskText(JSON.stringify(value, null, 2)));
  const keys = await Promise.all(
    (options.jwks ?? []).map(async (path) => parseKeys(await readDocumentFile(path), path)),
  );
  const checking = { keys: keys.flat(), anyOrigin: options.fetchKeys, signal: fetching.signal };

  // A server may give each version its own card, and only the one for 1.0 is held.
  const askedAsLegacy = !(headerValue(fetching.headers ?? [], 'A2A-Version') ?? '1.0').startsWith('1');
  const document = await agents.read(input, { ...fetching, force: fetching.force || askedAsLegacy });
  if (kindOfDocument(document.text, document.address, 'usage') === 'catalogue') {
    const entries = listCatalogue(document);
    return options.json ? printJson({ catalogue: entries, findings: [] }) : printCatalogue(entries);
  }
  let held: HeldCard =
    askedAsLegacy && document.served ? document : await withLegacyCard(core, await agents.keep(document), fetching);
  if (options.callsGoTo !== undefined) {
    held = { ...held, overrides: overridesFor(held, options.callsGoTo) };
    await agents.setOverrides(held.address, held.overrides!);
  }

  let view = await inspectCard(core, held, { ...checking, askedAsLegacy });
  let comparison: Comparison | undefined;
  const compare = (title: string, before: string, note?: string): void => {
    comparison = { title, note, changes: compareCards(before, view.agent.card) };
  };
  if (held.previous && held.previous.changedAt >= startedAt) {
    compare('Changed since it was last read', held.previous.text, held.previous.unmoved);
  }
  if (options.extended) {
    const { fetchExtendedCard } = await import('../../electron/agents/extended-card');
    const { text, recordingId: _, ...report } = await fetchExtendedCard(core, held, { ...fetching, ...checking });
    view = { ...view, ...report, canonical: report.canonical, agent: await agents.agentOf({ ...held, text }) };
    compare('Compared with the public card', held.text);
  }
  if (options.diff !== undefined) {
    // The headers are meant for the first agent only.
    const other = await agents.refresh(options.diff, { signal: fetching.signal, force: fetching.force });
    compare(`Compared with ${other.address}`, other.text);
  }

  view = withoutMuted(view, [...(await mutedRulesOf(core, held.address)), ...(options.mute ?? [])]);
  const { agent, findings, clients, signatures } = view;
  process.exitCode = findings.some(({ level }) => level === 'error') ? 1 : 0;
  if (options.source || options.canonical) return printBytes(secrets.maskText(await bytesOf(agent.card, options)));
  if (!options.json) return printCard(view, comparison, secrets.maskText);
  printJson({
    card: readCard(agent.card),
    signatures: signatures.map(({ kid = null, verified, verdict, detail, unsigned }) => ({
      kid,
      verified,
      verdict,
      detail,
      unsigned,
    })),
    clients,
    fetchedFrom: agent.cardUrl ?? agent.address,
    callsGoTo: agent.endpoints.map(({ url, binding, version }) => ({ url, binding, version })),
    changes: comparison?.changes,
    findings: findingsJson(findings),
  });
}

async function bytesOf(text: string, { canonical }: CardOptions): Promise<string> {
  if (!canonical) return text;
  const { signedForms } = await import('../../shared/card/signature/signed-forms');
  return signedForms(text)[0]!.payload;
}

/** A pipe gets the exact bytes, with no line break added. */
function printBytes(text: string): void {
  if (process.stdout.isTTY) print(inert(text));
  else process.stdout.write(text);
}

function overridesFor({ text, served, overrides }: HeldCard, wanted: string): Overrides {
  if (wanted === 'card') return {};
  const routes = readRoutes(new Located(parseJson(text)), { cardUrl: served?.url });
  if (wanted !== 'origin') return { ...overrides, [routes[0]!.written]: typedCallUrl(wanted).href };
  if (!served)
    throw new UserError('This card was not fetched from a server, so it has no origin. Give a URL.', 'usage');
  return overridesToCardOrigin(routes, served.url);
}
