import { BINDING_LABELS, VERSIONS, type Version } from '../../protocol/wire';
import type { Report } from '../../rules/finding';
import type { ClientVerdict } from '../card-report';
import { Located } from '../located';
import { generationOf, readInterfaces, versionOf } from '../read-interfaces';
import { checkFields } from './check-fields';
import { hasValidUrl } from './check-interfaces';
import { checkSecurity } from './check-security';

const STOPS_A_STRICT_CLIENT =
  /^(card\/(required-field|security-.*-shape|legacy-field)|data\/(wrong-type|not-camel-case))$/;

/** `legacyCard` is what the server gives a client that sends no version, where that is another card. */
export function judgeClients(card: Located, legacyCard = card): ClientVerdict[] {
  return VERSIONS.map((version) => ({ version, ...judge(version === '0.3' ? legacyCard : card, version) }));
}

function judge(card: Located, version: Version): Omit<ClientVerdict, 'version'> {
  if (generationOf(card) === '0.1') return { usable: 'no', reason: 'The agent speaks A2A 0.1.' };
  const members =
    version === '1.0'
      ? ['supportedInterfaces']
      : ['url', 'preferredTransport', 'additionalInterfaces', 'protocolVersion'];
  const no = (reason: string): Omit<ClientVerdict, 'version'> => ({ usable: 'no', reason });
  if (card.get(members[0]!).items.length === 0) return no(`It needs "${members[0]}", which the card lacks.`);

  const seen = new Located(Object.fromEntries(members.map((name) => [name, card.get(name).value])));
  const entries = seen.get('supportedInterfaces').items;
  const versioned = entries.filter((entry) => entry.get('protocolVersion').text);
  if (version === '1.0' && versioned.length === 0) return no('It needs "protocolVersion" on the interface.');

  const declared = readInterfaces(
    version === '1.0' ? new Located({ supportedInterfaces: versioned.map(({ value }) => value!) }) : seen,
  );
  const ofVersion = declared.filter((entry) => versionOf(entry.versionName) === version);
  if (ofVersion.length === 0) return no(`No interface speaks ${version}.`);
  const named = ofVersion.filter(({ binding, bindingField, bindingName }) =>
    bindingField.present ? binding && bindingField.text === bindingName : version === '0.3',
  );
  if (named.length === 0) return no('No interface names a binding that it knows: JSONRPC, HTTP+JSON or GRPC.');
  const reachable = named.filter(hasValidUrl);
  if (reachable.length === 0) return no('The address in the card is not a URL.');

  const faults = new Set<string>();
  const collect: Report = (rule, message) => void (STOPS_A_STRICT_CLIENT.test(rule) && faults.add(message));
  checkFields(card, version, collect);
  checkSecurity(card, version, collect);
  const [fault] = faults;
  if (fault) return { usable: 'partly', reason: fault + (faults.size > 1 ? ` (And ${faults.size - 1} more.)` : '') };
  return {
    usable: 'yes',
    reason: `It can call ${[...new Set(reachable.map((entry) => BINDING_LABELS[entry.binding!]))].join(', ')}.`,
  };
}
