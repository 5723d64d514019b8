import { readAgent, readRoutes, type Agent, type CardSource } from '../../shared/card/agent';
import type { Card } from '../../shared/card/card';
import type { CardReport, CardView, PreviousCard } from '../../shared/card/card-report';
import type { CheckOptions } from '../../shared/card/check-card';
import { compareCards, diffCards, unmovedVersion } from '../../shared/card/diff-cards';
import { Located } from '../../shared/card/located';
import { kindOfDocument } from '../../shared/card/parse-document';
import { readCard } from '../../shared/card/read-card';
import { describeRelease } from '../../shared/card/read-interfaces';
import type { KeySources } from '../../shared/card/signature/verify-signatures';
import { parseJson } from '../../shared/json/json';
import { maskStored } from '../../shared/masking/mask-stored';
import { UserError } from '../../shared/user-error';
import type { JobContext } from '../recorder/jobs';
import type { KeySet } from './card-keys';
import { listCatalogue } from './list-catalogue';

interface CheckRequest extends Omit<CheckOptions, 'keys' | 'isKnownSecret'>, Pick<KeySources, 'trusted'> {
  keySets: KeySet[];
  masked?: boolean;
}

export interface CardCheck {
  report: CardReport;
  /** Each `jku` that a signature needed and that was not among the key sets. */
  wantedKeys: string[];
}

export interface CardJobs {
  kindOf: typeof kindOfDocument;
  compare: typeof compareCards;
  catalogue: typeof listCatalogue;
  agent(source: CardSource): Omit<Agent, 'card'>;
  /** A card without its bulk. */
  head(text: string): Omit<Card, 'skills'>;
  /** Undefined if the two texts say the same. */
  change(before: string, after: string): Omit<PreviousCard, 'text'> | undefined;
  check(text: string, request: CheckRequest): Promise<CardCheck>;
  mask(stored: string): string;
  outline(text: string, source: Pick<CardSource, 'cardUrl' | 'overrides'>): Pick<CardView, 'routes' | 'release'>;
}

const MASKED = 'The saved copy has a secret masked, so its signatures cannot be checked. Refresh the card.';

/** Reading a large card takes too long for the thread that serves the window. */
export function jobs({ secrets }: JobContext): CardJobs {
  return {
    kindOf: kindOfDocument,
    compare: compareCards,
    catalogue: listCatalogue,
    mask: (stored) => maskStored(stored, secrets),

    agent(source) {
      const { card: _card, ...agent } = readAgent(source);
      return agent;
    },

    head(text) {
      const { skills: _skills, ...head } = readCard(text);
      return head;
    },

    change(before, after) {
      if (diffCards(before, after).length === 0) return undefined;
      return { changedAt: Date.now(), unmoved: unmovedVersion(before, after) };
    },

    outline(text, source) {
      const card = new Located(parseJson(text));
      return { routes: readRoutes(card, source), release: describeRelease(card) };
    },

    async check(text, { keySets, trusted, masked, ...options }) {
      const wanted = new Set<string>();
      const fetchKeys: KeySources['fetchKeys'] = async (jku) => {
        const set = keySets.find((candidate) => candidate.jku === jku);
        if (!set) return void wanted.add(jku);
        if ('problem' in set) throw new UserError(set.problem);
        return set.keys;
      };
      const { checkCard } = await import('../../shared/card/check-card');
      const report = await checkCard(text, {
        ...options,
        keys: masked ? undefined : { trusted, fetchKeys },
        isKnownSecret: (value) => secrets.foundIn(value).length > 0 || (!!masked && value.includes('*'.repeat(8))),
      });
      if (masked) {
        const { items } = new Located(parseJson(text)).get('signatures');
        report.signatures = items.map(() => ({ verified: false, verdict: 'key-unavailable', detail: MASKED }));
      }
      return { report, wantedKeys: [...wanted] };
    },
  };
}
