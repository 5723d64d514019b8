import type { Report } from '../../rules/finding';
import { CARD_PATH } from '../address';
import type { Located } from '../located';
import type { Generation } from '../read-interfaces';
import { checkEmptyLists, checkFields, checkLegacyFields } from './check-fields';
import { checkInterfaces } from './check-interfaces';
import { checkSecurity } from './check-security';
import { checkSkills } from './check-skills';

/** The rules that need nothing but the card's own JSON. */
export function checkContent(card: Located, generation: Generation, cardUrl: string | undefined, report: Report): void {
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
}
