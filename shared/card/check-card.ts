import { parseJson } from '../json/json';
import { ruleOf } from '../rules/catalogue';
import type { Level, Report, RuleId } from '../rules/finding';
import { CARD_PATH } from './address';
import type { CardFinding, CardReport, Served } from './card-report';
import { checkEmptyLists, checkFields, checkLegacyFields } from './checks/check-fields';
import { checkInterfaces } from './checks/check-interfaces';
import { checkSecrets } from './checks/check-secrets';
import { checkSecurity } from './checks/check-security';
import { checkServing } from './checks/check-serving';
import { checkSkills } from './checks/check-skills';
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

const LEVEL_ORDER: Level[] = ['error', 'warning', 'info'];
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
    return [...this.found.values()].sort((a, b) => LEVEL_ORDER.indexOf(a.level) - LEVEL_ORDER.indexOf(b.level));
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

  if (generation === '0.1') {
    const at = card.get('authentication', 'protocolVersion').pointer;
    report(
      'card/obsolete-version',
      'This is a card of A2A 0.1, whose agents answer tasks/send and no later method.',
      at,
    );
  } else {
    const version = generation === '1.0' ? '1.0' : '0.3';
    // Before 0.2.5 a card gave no version, so the lack is certain to be a fault only at the path that 0.3 introduced.
    const mayBeEarly = generation === '0.2' && !cardUrl?.endsWith(CARD_PATH);
    const reportField: Report = (rule, message, pointer) => {
      if (!mayBeEarly || pointer !== '/protocolVersion') return report(rule, message, pointer);
      report(
        rule,
        'The card has no "protocolVersion", so it is read as A2A 0.2 and spoken to as 0.3.',
        pointer,
        'warning',
      );
    };
    checkFields(card, version, reportField);
    checkInterfaces(card, generation, cardUrl, report);
    checkSecurity(card, version, report);
    checkSkills(card, report);
    if (version === '1.0') {
      checkEmptyLists(card, report);
      checkLegacyFields(card, report);
    }
  }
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
