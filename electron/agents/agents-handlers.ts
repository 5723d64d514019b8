import type { agentsApi } from '../../shared/api/agents';
import type { Handlers } from '../../shared/api/method';
import { typedCallUrl } from '../../shared/card/address';
import { httpUrl } from '../../shared/hosts';
import { essenceOf, headerValue } from '../../shared/protocol/wire';
import { UserError } from '../../shared/user-error';
import { mutedRulesOf, withoutMuted } from '../doctor/muted-rules';
import type { Core } from '../engine/core';
import { timeLimit } from '../system/time-limit';
import { fetchKeySet, fetchNamed, isCardOrigin, parseKeys } from './card-keys';
import { cardJobs, type HeldCard } from './card-store';
import { fetchExtendedCard } from './extended-card';
import { inspectCard, reportOn, withLegacyCard } from './inspect-card';
import { distrustKey, listTrustedKeys, trustKeys } from './trusted-keys';

/** A server that accepts the connection and never answers must not leave Connect spinning. */
const patience = (): AbortSignal => timeLimit(30);

export function handlers(core: Core): Handlers<typeof agentsApi> {
  const { agents } = core;
  const { extended } = agents;
  const jobs = cardJobs(core);
  const following = new Set<string>();
  const icons = new Map<string, string>();
  const changed = (): void => core.emit('agentsChanged', undefined);

  async function refresh(input: string, force?: boolean): Promise<HeldCard> {
    const options = { force, signal: patience() };
    const held = await agents.refresh(input, options);
    return withLegacyCard(core, held, options);
  }

  async function fetchExtended(address: string): Promise<void> {
    const held = await agents.held(address);
    // It is asked for at an interface of the public card.
    extended.delete(held.address);
    const card = await fetchExtendedCard(core, held, { signal: patience() }).catch((error: unknown) => {
      changed();
      throw error;
    });
    extended.set(held.address, { publicText: held.text, card });
    changed();
  }

  async function followSignIn(address: string): Promise<void> {
    const held = await agents.store.get(address);
    if (!held || !(await jobs.head(held.text)).capabilities.extendedAgentCard) return;
    // The fetch may itself renew a token, which announces a change of sign-in.
    if (!following.has(address) && (await core.access.isSignedIn(address))) {
      following.add(address);
      await fetchExtended(address).finally(() => following.delete(address));
    }
    if (!(await core.access.isSignedIn(address))) dropExtended(address);
  }

  function dropExtended(address: string): void {
    if (extended.delete(address)) changed();
  }

  // A failure here shows when the user opens the extended card and asks for it.
  core.on('authChanged', ({ address }) => void followSignIn(address).catch(() => dropExtended(address)));

  return {
    async connect({ address }) {
      const held = await refresh(address);
      await agents.store.addToList(held.address);
      changed();
      return agents.agentOf(held);
    },

    list: async () => Promise.all((await agents.store.listed()).map((held) => agents.callable(held))),

    async remove({ address }) {
      await agents.remove(address);
      await core.access.profiles.forget(address);
      changed();
    },

    async view({ address }) {
      const held = await agents.held(address);
      const muted = await mutedRulesOf(core, held.address);
      const view = withoutMuted(await inspectCard(core, held), muted);
      const card = await agents.extendedOf(held);
      return { ...view, extended: card && withoutMuted(card, muted) };
    },

    async refresh({ address, force }) {
      await refresh(address, force);
      if (force) icons.clear();
      changed();
    },

    async check({ address, text }) {
      const kind = await jobs.kindOf(text, 'The source', 'usage');
      if (kind === 'other' || kind === 'catalogue') {
        throw new UserError('The source is not one JSON object, as a card must be.', 'usage');
      }
      const held = await agents.held(address);
      return withoutMuted(await reportOn(core, held, text), await mutedRulesOf(core, held.address));
    },

    setOverrides: ({ address, overrides }) =>
      agents.setOverrides(
        address,
        Object.fromEntries(Object.entries(overrides).map(([written, url]) => [written, typedCallUrl(url).href])),
      ),

    fetchExtended: ({ address }) => fetchExtended(address),

    fetchCard: async ({ address }) => (await agents.refresh(address, { signal: patience() })).text,

    compare: ({ before, after }) => jobs.compare(before, after),

    async icon({ address, asked = false }) {
      const held = await agents.held(address);
      const url = httpUrl((await jobs.head(held.text)).iconUrl || undefined, held.served?.url);
      if (!url) return undefined;
      if (!icons.has(url.href) && (asked || isCardOrigin(held, url))) {
        const { headers, body } = await fetchNamed(core, held.address, url, asked);
        const type = essenceOf(headerValue(headers, 'content-type'));
        if (!/^image\/[\w.+-]+$/.test(type)) throw new UserError(`The icon at ${url.href} is not an image.`);
        icons.set(url.href, `data:${type};base64,${Buffer.from(body).toString('base64')}`);
      }
      return icons.get(url.href);
    },

    catalogue: async ({ address }) => jobs.catalogue(await agents.read(address, { signal: patience() })),

    async fetchKeys({ address, jku }) {
      const set = await fetchKeySet(core, address, jku, true);
      const others = (await agents.held(address)).keySets?.filter((other) => other.jku !== jku) ?? [];
      await agents.store.update(address, { keySets: [...others, set] });
      changed();
    },

    trustedKeys: () => listTrustedKeys(core),

    async trustKeys({ text, agent }) {
      const keys = await parseKeys(text, 'The key file');
      await trustKeys(core, keys, agent);
      return keys.length;
    },

    distrustKey: (key) => distrustKey(core, key),
  };
}
