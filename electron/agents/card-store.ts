import type { Overrides } from '../../shared/card/agent';
import type { PreviousCard, Served } from '../../shared/card/card-report';
import { UserError } from '../../shared/user-error';
import type { Core } from '../engine/core';
import { recorderJobs, type Remote } from '../recorder/recorder';
import type { CardJobs } from './card-jobs';
import type { KeySet } from './card-keys';

const FORMAT = 1;

export interface HeldCard {
  address: string;
  text: string;
  /** The URL as the user gave it, where its query holds a key. */
  typedUrl?: string;
  served?: Served;
  /** The URL that was asked, before any redirect. The validators in `served` belong to it. */
  askedUrl?: string;
  /** What the server gives a client that sends no version, where that is another card. */
  legacyText?: string;
  previous?: PreviousCard;
  overrides?: Overrides;
  /** Fetched for this card's signatures, and dropped when the card is asked for again. */
  keySets?: KeySet[];
  /** The text held a secret, and only its masked copy could be read back. */
  masked?: boolean;
}

type StoredCard = HeldCard & { format: number; masks: number };

export const cardJobs = (core: Core): Remote<CardJobs> => recorderJobs<CardJobs>(core.recorder, 'cards');

const countMasks = (text: string): number => text.split('*').length - 1;

/** The last card of every agent that was reached, and which of them are in the user's list. */
export class CardStore {
  private lastChange: Promise<unknown> = Promise.resolve();
  /** One action of the user reads the same card several times, and a large one is slow to parse. */
  private lastRead: { json: string; card: StoredCard } | undefined;

  constructor(private readonly core: Core) {}

  async get(address: string): Promise<HeldCard | undefined> {
    const stored = await this.core.recorder.getDocument('card', address);
    if (stored === undefined) return undefined;
    const json = await this.core.secrets.unseal(stored);
    if (this.lastRead?.json !== json) this.lastRead = { json, card: JSON.parse(json) as StoredCard };
    const { format, masks, ...held } = this.lastRead.card;
    if (format !== FORMAT) throw new UserError(`The card of ${address} was saved by a newer release of A2A Lens.`);
    return { ...held, address, masked: held.masked || masks !== countMasks(held.text) };
  }

  /** Replaces the card that is held. Changes run one after another, so that none undoes another. */
  change<Next extends HeldCard | undefined>(
    address: string,
    next: (held: HeldCard | undefined) => Next | Promise<Next>,
  ): Promise<Next> {
    const changed = this.lastChange.then(async () => {
      const held = await next(await this.get(address));
      if (!held) return held;
      const text = JSON.stringify({ ...held, format: FORMAT, masks: countMasks(held.text) });
      const { recorder, secrets, workspace } = this.core;
      await recorder.putDocument(
        'card',
        address,
        await secrets.seal(text, workspace ? cardJobs(this.core).mask : undefined),
      );
      return held;
    });
    this.lastChange = changed.catch(() => undefined);
    return changed;
  }

  async update(address: string, members: Partial<HeldCard>): Promise<void> {
    await this.change(address, (held) => held && { ...held, ...members });
  }

  async isListed(address: string): Promise<boolean> {
    return (await this.core.recorder.getDocument('agent', address)) !== undefined;
  }

  async addToList(address: string): Promise<void> {
    if (await this.isListed(address)) return;
    await this.core.recorder.putDocument(
      'agent',
      address,
      JSON.stringify({ format: FORMAT, address, addedAt: Date.now() }),
    );
  }

  /** Oldest first. */
  async listed(): Promise<HeldCard[]> {
    const entries = (await this.core.recorder.listDocuments('agent'))
      .map(({ text }) => JSON.parse(text) as { address: string; addedAt: number })
      .sort((a, b) => a.addedAt - b.addedAt);
    return (await Promise.all(entries.map(({ address }) => this.get(address)))).filter((held) => held !== undefined);
  }

  async remove(address: string): Promise<void> {
    await this.core.recorder.deleteDocument('agent', address);
    await this.core.recorder.deleteDocument('card', address);
  }
}
