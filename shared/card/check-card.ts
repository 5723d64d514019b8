import { parseJson } from '../json/json';
import { ruleOf } from '../rules/catalogue';
import { byLevel, type RuleId } from '../rules/finding';
import type { CardFinding, CardReport, Served } from './card-report';
import { checkContent } from './checks/check-content';
import { checkSecrets } from './checks/check-secrets';
import { checkServing } from './checks/check-serving';
import { judgeClients } from './checks/judge-clients';
import { Located } from './located';
import { generationOf } from './read-interfaces';
import type { KeySources } from './signature/verify-signatures';

export interface CheckOptions {
  cardUrl?: string;
  served?: Served;
  /** The card that the server gives to 0.3 clients, where that is another one. */
  legacyText?: string;
  /** The card was served to a 0.3 client, so 1.0 members in it do not make it a 1.0 card. */
  askedAsLegacy?: boolean;
  /** Without it, signatures are not checked. */
  keys?: KeySources;
  isKnownSecret?(text: string): boolean;
}

const MOST_PLACES = 100;

/** Collects findings, counting one that repeats. */
export class CardFindings {
  private readonly found = new Map<string, CardFinding>();

  constructor(earlier: readonly CardFinding[] = []) {
    for (const finding of earlier) this.found.set(finding.rule + finding.message, finding);
  }

  readonly report = (rule: RuleId, message: string, pointer = '', level = ruleOf(rule).level): void => {
    const earlier = this.found.get(rule + message);
    if (!earlier) return void this.found.set(rule + message, { rule, level, message, pointer, count: 1 });
    if (++earlier.count <= MOST_PLACES) (earlier.alsoAt ??= []).push(pointer);
  };

  list(): CardFinding[] {
    return [...this.found.values()].sort(byLevel);
  }
}

/** Runs every passive rule on the text of a card, which must be a JSON object. */
export async function checkCard(text: string, options: CheckOptions = {}): Promise<CardReport> {
  const { cardUrl, served, legacyText, keys, isKnownSecret = () => false } = options;
  const card = new Located(parseJson(text));
  const forLegacy = options.askedAsLegacy && card.get('url').present && generationOf(card) === '1.0';
  const generation = forLegacy ? '0.3' : generationOf(card);
  const findings = new CardFindings();
  const { report } = findings;

  checkContent(card, generation, cardUrl, report);
  checkSecrets(card, cardUrl, isKnownSecret, report);
  if (served) checkServing(served, generation, report);

  let signed: Pick<CardReport, 'signatures' | 'canonical'> = { signatures: [] };
  if (keys && card.get('signatures').items.length > 0) {
    const { verifySignatures } = await import('./signature/verify-signatures');
    signed = await verifySignatures(text, keys, report);
  }
  const clients = judgeClients(card, legacyText ? new Located(parseJson(legacyText)) : card);
  return {
    findings: findings.list(),
    clients: clients.filter(({ version }) => !forLegacy || version === '0.3'),
    ...signed,
  };
}
