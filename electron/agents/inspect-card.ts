import type { CardReport, CardView } from '../../shared/card/card-report';
import type { CheckOptions } from '../../shared/card/check-card';
import type { Core } from '../engine/core';
import type { CardCheck } from './card-jobs';
import { addKeySets, type KeyOptions } from './card-keys';
import { cardJobs, type HeldCard } from './card-store';
import { askAgent, readReply, type FetchOptions } from './discover-card';
import { listTrustedKeys } from './trusted-keys';

type InspectOptions = KeyOptions & Pick<CheckOptions, 'askedAsLegacy'> & { masked?: boolean };

/** Checks a card of this agent: the one that is held, an edited copy or the extended one. */
export async function reportOn(
  core: Core,
  held: HeldCard,
  text: string,
  options: InspectOptions = {},
): Promise<CardReport> {
  const isHeld = text === held.text;
  const masked = options.masked ?? (isHeld && held.masked);
  const trusted = [
    ...(options.keys ?? []).map((key) => ({ key, agent: held.address })),
    ...(await listTrustedKeys(core)).filter(({ agent }) => agent === undefined || agent === held.address),
  ];
  const check = (): Promise<CardCheck> =>
    cardJobs(core).check(text, {
      cardUrl: held.served?.url,
      served: isHeld ? held.served : undefined,
      legacyText: held.legacyText,
      askedAsLegacy: options.askedAsLegacy,
      keySets: held.keySets ?? [],
      masked,
      trusted,
    });
  const { report, wantedKeys } = await check();
  return (await addKeySets(core, held, wantedKeys, options)) ? (await check()).report : report;
}

/** Checks the card that is held, and keeps any keys that this had to fetch. */
export async function inspectCard(core: Core, held: HeldCard, options?: InspectOptions): Promise<CardView> {
  const { address, text, served, previous, overrides, keySets } = held;
  const report = await reportOn(core, held, text, options);
  if (held.keySets !== keySets) await core.agents.store.update(address, { keySets: held.keySets });
  const outline = await cardJobs(core).outline(text, { cardUrl: served?.url, overrides });
  return { ...report, ...outline, agent: await core.agents.agentOf(held), served, previous };
}

/** A server that varies its card by version is asked once more, as a 0.3 client would ask. */
export async function withLegacyCard(core: Core, held: HeldCard, options: FetchOptions = {}): Promise<HeldCard> {
  const { address, served, askedUrl } = held;
  const typedUrl = core.agents.keyedUrl(address, held);
  if (!askedUrl || held.legacyText || !/a2a-version/i.test(served?.vary ?? '')) return held;
  const { endpoints } = await core.agents.agentOf(held);
  if (!endpoints.some(({ version }) => version === '0.3')) return held;
  const url = typedUrl ? askedUrl.split('?', 1)[0] + new URL(typedUrl).search : askedUrl;
  const headers = [...(options.headers ?? []), ['A2A-Version', ''] as [string, string]];
  const reply = await askAgent(core, core.agents.record(address), address, url, { ...options, headers });
  const legacyText = await readReply(core, reply, askedUrl, false);
  if (typeof legacyText !== 'string') return held;
  await core.agents.store.update(address, { legacyText });
  return { ...held, legacyText };
}
