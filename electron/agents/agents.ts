import { PASTED } from '../../shared/card/address';
import { agentWithoutCard, type Agent, type Overrides } from '../../shared/card/agent';
import type { ExtendedCard } from '../../shared/card/card-report';
import { forbidsReuse } from '../../shared/card/freshness';
import { urlFields } from '../../shared/masking/credential-fields';
import { UserError } from '../../shared/user-error';
import { isMask } from '../auth/place-credentials';
import { wakeDemo } from '../demo/wake-demo';
import type { Core } from '../engine/core';
import type { RecordingWriter } from '../recorder/recording-writer';
import { cardJobs, CardStore, type HeldCard } from './card-store';
import { discoverCard, type FetchOptions } from './discover-card';
import { locateAgent, type Location } from './locate-agent';
import { readDocumentFile } from './read-document-file';

export interface ResolveOptions extends Omit<FetchOptions, 'force'> {
  /** Takes the card that is held, however old. */
  cached?: boolean;
  /** An address without a card gives an agent without one. */
  cardOptional?: boolean;
}

/** A card or a catalogue, as it was just read. */
export type Document = Pick<HeldCard, 'address' | 'text' | 'typedUrl' | 'served' | 'askedUrl'>;

/** Headers that shape a call, and would only spoil the request for its card. */
const CALL_HEADER = /^(a2a-version|accept|content-.*)$/i;

/** Finds, keeps and refreshes the card behind each address. */
export class Agents {
  readonly store: CardStore;
  /** Agents whose server was asked in this run. A card from an earlier run is always revalidated first. */
  private readonly asked = new Set<string>();
  /** URLs with a key in their query, by address. A command keeps its own here only, since secrets last for one run. */
  private readonly typedUrls = new Map<string, string>();
  /** The last reading of each agent's card. Every call and every list needs it, and a large card is slow to read. */
  private readonly readings = new Map<string, { settings: string; agent: Agent }>();
  /** Extended cards, each held only for the sign-in that fetched it (§13.3). */
  readonly extended = new Map<string, { publicText: string; card: ExtendedCard }>();

  constructor(private readonly core: Core) {
    this.store = new CardStore(core);
  }

  addressOf(input: string): string {
    return locateAgent(input).address;
  }

  /** Makes no request. */
  async find(input: string): Promise<Agent | undefined> {
    const held = await this.store.get(this.addressOf(input));
    return held && this.agentOf(held);
  }

  async agentOf({ address, text, served, overrides }: HeldCard): Promise<Agent> {
    const settings = JSON.stringify([served?.url, overrides]);
    const known = this.readings.get(address);
    if (known?.settings === settings && known.agent.card === text) return known.agent;
    const read = await cardJobs(this.core).agent({ address, text, cardUrl: served?.url, overrides });
    const agent = { ...read, card: text };
    this.readings.set(address, { settings, agent });
    return agent;
  }

  /** The extended card, until the public one's version moves (§3.1.11). */
  async extendedOf(held: HeldCard): Promise<ExtendedCard | undefined> {
    const known = this.extended.get(held.address);
    if (!known || known.publicText === held.text) return known?.card;
    const { head } = cardJobs(this.core);
    return (await head(known.publicText)).version === (await head(held.text)).version ? known.card : undefined;
  }

  /** The agent as calls see it: by its extended card once that is fetched, unless that names no interface. */
  async callable(held: HeldCard): Promise<Agent> {
    const text = (await this.extendedOf(held))?.text;
    const usable = text && (await cardJobs(this.core).head(text)).supportedInterfaces.length > 0;
    return this.agentOf(usable ? { ...held, text } : held);
  }

  /** An agent's URL with the key that was typed in its query, while that key is still held. */
  keyedUrl(address: string, held: HeldCard | undefined): string | undefined {
    const url = this.typedUrls.get(address) ?? held?.typedUrl;
    return url && !urlFields(url).some(({ value }) => isMask(value)) ? url : undefined;
  }

  /** The agent for a call: by the held card while that is fresh, and otherwise by asking. */
  async resolve(input: string, { cached, cardOptional, ...options }: ResolveOptions = {}): Promise<Agent> {
    const { address, kind } = this.locate(input);
    const held = await this.store.get(address);
    if (held && cached) return this.callable(held);
    if (cached && cardOptional && kind === 'url') return agentWithoutCard(address);
    if (held?.served && this.asked.has(address) && Date.now() < held.served.at + held.served.freshFor * 1000) {
      return this.callable(held);
    }
    try {
      const headers = options.headers?.filter(([name]) => !CALL_HEADER.test(name));
      return await this.callable(await this.keep(await this.read(input, { ...options, headers }), true));
    } catch (error) {
      if (options.signal?.aborted || !(error instanceof UserError)) throw error;
      // The call then meets the fault itself, and records it where the user is looking.
      if (held && !forbidsReuse(held.served) && (await this.store.isListed(address))) return this.callable(held);
      if (cardOptional && kind === 'url') return agentWithoutCard(address);
      throw error;
    }
  }

  /** Reads the card anew and keeps it, together with the one before if it changed. */
  async refresh(input: string, options: FetchOptions = {}): Promise<HeldCard> {
    return this.keep(await this.read(input, options));
  }

  async read(input: string, options: FetchOptions = {}): Promise<Document> {
    const location = this.locate(input);
    const { address } = location;
    if (location.kind === 'file') return { address, text: await readDocumentFile(address) };
    const held = await this.store.get(address);
    if (location.kind === 'url') return this.fetch(location, held, options);
    const text = location.text ?? held?.text;
    if (text === undefined) throw new UserError('That pasted card is no longer held. Paste it again.', 'usage');
    return { address, text };
  }

  /** What was fetched along with a card, such as keys, is dropped unless the card was read only for a call. */
  async keep(document: Document, forCall = false): Promise<HeldCard> {
    const { address, text, served } = document;
    const what = address.startsWith(PASTED) ? 'The pasted text' : address;
    const jobs = cardJobs(this.core);
    const kind = await jobs.kindOf(text, what, 'usage');
    if (kind === 'catalogue') throw new UserError(`${what} is a catalogue of agents, not one card.`, 'catalogue');
    if (kind === 'other') throw new UserError(`${what} is not a JSON object, as a card must be.`, 'usage');

    let differs = false;
    const held = await this.store.change(address, async (old): Promise<HeldCard> => {
      differs = old !== undefined && old.text !== text;
      const changed = old && differs && !old.masked && (await jobs.change(old.text, text));
      return {
        ...document,
        overrides: old?.overrides,
        keySets: forCall && !changed ? old?.keySets : undefined,
        legacyText: forCall ? old?.legacyText : undefined,
        previous: changed ? { ...changed, text: old.text } : old?.previous,
      };
    });
    if (served) this.asked.add(address);
    if (differs) this.core.emit('agentsChanged', undefined);
    return held;
  }

  async held(input: string): Promise<HeldCard> {
    const held = await this.store.get(this.addressOf(input));
    if (!held) throw new UserError('This agent is no longer in the list. Connect to it again.', 'no-card');
    return held;
  }

  async remove(address: string): Promise<void> {
    this.readings.delete(address);
    this.typedUrls.delete(address);
    this.extended.delete(address);
    await this.store.remove(address);
  }

  async setOverrides(input: string, overrides: Overrides): Promise<void> {
    await this.store.update((await this.held(input)).address, { overrides });
    this.core.emit('agentsChanged', undefined);
  }

  /** A recording for requests about a card, which stays out of history. */
  record(address: string): RecordingWriter {
    return this.core.recordings.create({ kind: 'card', agent: address, agentName: address });
  }

  private locate(input: string): Location {
    const location = locateAgent(input);
    if (location.kind === 'url' && location.url !== location.address)
      this.typedUrls.set(location.address, location.url);
    return location;
  }

  private async fetch(
    location: Location & { kind: 'url' },
    held: HeldCard | undefined,
    options: FetchOptions,
  ): Promise<Document> {
    const { address } = location;
    await wakeDemo(this.core, address);
    const url = this.keyedUrl(address, held) ?? address;
    const typedUrl = this.core.workspace && url !== address ? url : held?.typedUrl;
    const found = await discoverCard(this.core, this.record(address), { address, url }, held, options);
    return { address, typedUrl, ...found };
  }
}

export function createAgents(core: Core): Agents {
  return new Agents(core);
}
