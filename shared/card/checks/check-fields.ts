import type { Json, JsonObject } from '../../json/json';
import { checkShape } from '../../protocol/schema/check-shape';
import { shapeOf, type Shape } from '../../protocol/schema/shapes';
import type { Version } from '../../protocol/wire';
import type { Report } from '../../rules/finding';
import type { Located } from '../located';

export const CARD_DIALECTS = { '1.0': '1.0', '0.3': '0.3-jsonrpc' } as const;

const CHECKED_APART = ['securitySchemes', 'securityRequirements', 'security', 'signatures'];
const LEGACY_ADDRESS = ['url', 'preferredTransport', 'additionalInterfaces', 'protocolVersion'];
const LEGACY_EXTENDED = ['supportsAuthenticatedExtendedCard', 'supportsExtendedAgentCard'];

/** The members of the other version, which a card for both may carry. */
const OTHER_VERSION: Record<Version, { card: string[]; capabilities: string[] }> = {
  '1.0': { card: [...LEGACY_ADDRESS, ...LEGACY_EXTENDED], capabilities: ['stateTransitionHistory'] },
  '0.3': { card: ['supportedInterfaces'], capabilities: ['extendedAgentCard'] },
};

function without(at: Located, names: string[]): JsonObject {
  const pointers = new Set(names.map((name) => at.get(name).pointer));
  return Object.fromEntries(
    at.entries.flatMap(([key, { pointer, value }]) => (pointers.has(pointer) ? [] : [[key, value]])),
  );
}

/** Their own checks take a null for an absent member, so the schema judges that. */
function checkedApart(owner: Located, { byName }: Shape): string[] {
  return CHECKED_APART.filter((name) => !byName.has(name) || owner.exactly(name).value !== null);
}

/** Names, types and required marks, by one version's schema. Security and signatures have checks of their own. */
export function checkFields(card: Located, version: Version, report: Report): void {
  const other = OTHER_VERSION[version];
  const cardShape = shapeOf(CARD_DIALECTS[version], 'AgentCard');
  const skillShape = shapeOf(CARD_DIALECTS[version], 'AgentSkill');
  const own = without(card, [...other.card, ...checkedApart(card, cardShape), '$schema']);
  if (card.get('capabilities').object) own.capabilities = without(card.get('capabilities'), other.capabilities);
  if (Array.isArray(own.skills)) {
    own.skills = card
      .get('skills')
      .items.map((skill) => (skill.object ? without(skill, checkedApart(skill, skillShape)) : skill.value!));
  }
  if (Array.isArray(own.supportedInterfaces)) {
    own.supportedInterfaces = card.get('supportedInterfaces').items.map((entry) => withBindingRenamed(entry, report));
  }
  checkShape(own, cardShape, (rule, message, pointer) => {
    const lacksInterfaces = pointer === '/supportedInterfaces' && rule === 'data/required-field';
    if (!lacksInterfaces)
      return report(rule === 'data/required-field' ? 'card/required-field' : rule, message, pointer);
    const advice = card.get('url').present
      ? 'The card says 1.0 but gives its address in "url", where 1.0 needs "supportedInterfaces".'
      : 'The card gives no address: 1.0 needs "supportedInterfaces", and 0.3 needs "url".';
    report('card/required-field', advice, pointer);
  });
}

function withBindingRenamed(entry: Located, report: Report): Json {
  const transport = entry.get('transport');
  if (!transport.present) return entry.value!;
  if (!entry.get('protocolBinding').present) {
    const message = 'AgentInterface has no "protocolBinding". Did you mean that by "transport"?';
    report('card/required-field', message, transport.pointer);
    return { ...without(entry, ['transport']), protocolBinding: transport.value };
  }
  return without(entry, ['transport']);
}

export function checkEmptyLists(card: Located, report: Report): void {
  const lists = ['supportedInterfaces', 'defaultInputModes', 'defaultOutputModes', 'skills'].map((name) =>
    card.get(name),
  );
  for (const list of [...lists, ...card.get('skills').items.map((skill) => skill.get('tags'))]) {
    if (!Array.isArray(list.value) || list.value.length > 0) continue;
    const name = list.pointer.split('/').at(-1);
    report('card/empty-required-list', `"${name}" is empty, but it needs at least one item.`, list.pointer);
  }
}

/** 0.3 members in a 1.0 card that say something which no 1.0 member says. */
export function checkLegacyFields(card: Located, report: Report): void {
  const flag = card.get(LEGACY_EXTENDED[0]!, LEGACY_EXTENDED[1]!);
  if (flag.flag && !card.get('capabilities').get('extendedAgentCard').present) {
    const message = `1.0 clients look for the extended card under "capabilities.extendedAgentCard", not "${flag.pointer.slice(1)}".`;
    report('card/legacy-field', message, flag.pointer);
  }
  const history = card.get('capabilities').get('stateTransitionHistory');
  if (history.present && !card.get('url').present) {
    report('card/legacy-field', '"stateTransitionHistory" was removed in 1.0.', history.pointer);
  }
}
