import { parseJson, type Json } from '../json/json';
import { rememberLast } from '../remember-last';
import type { Capabilities, Card, Skill } from './card';
import { Located } from './located';
import { readInterfaces } from './read-interfaces';
import { readRequirements, readScheme } from './read-security';

/** Reads the text of a card of any version, such as `Agent.card`, as a 1.0 card. Mistakes are left to the checks. */
export const readCard = rememberLast((text: string): Readonly<Card> => normaliseCard(parseJson(text)));

export function normaliseCard(json: Json): Card {
  const card = new Located(json);
  const provider = card.get('provider');
  const schemes = card.get('securitySchemes');
  const signatures = card.get('signatures');
  return {
    name: card.get('name').text ?? '',
    description: card.get('description').text ?? '',
    version: card.get('version').text ?? '',
    supportedInterfaces: readInterfaces(card).map((entry) => ({
      url: entry.url.text ?? '',
      protocolBinding: entry.bindingName,
      protocolVersion: /^\d+\.\d+/.exec(entry.versionName)?.[0] ?? entry.versionName,
      tenant: entry.tenant,
    })),
    provider: provider.present
      ? {
          organization: provider.get('organization', 'name').text ?? provider.text ?? '',
          url: provider.get('url').text ?? '',
        }
      : undefined,
    documentationUrl: card.get('documentationUrl').text,
    iconUrl: card.get('iconUrl').text,
    capabilities: readCapabilities(card),
    securitySchemes: schemes.object && Object.fromEntries(schemes.entries.map(([name, at]) => [name, readScheme(at)])),
    securityRequirements: readRequirements(card),
    defaultInputModes: card.get('defaultInputModes').texts ?? [],
    defaultOutputModes: card.get('defaultOutputModes').texts ?? [],
    skills: card.get('skills').items.map(readSkill),
    signatures: signatures.present ? signatures.items.map((signature) => signature.object ?? {}) : undefined,
  };
}

function readCapabilities(card: Located): Capabilities {
  const capabilities = card.get('capabilities');
  const extensions = capabilities.get('extensions');
  return {
    streaming: capabilities.get('streaming').flag,
    pushNotifications: capabilities.get('pushNotifications').flag,
    extendedAgentCard:
      capabilities.get('extendedAgentCard').flag ??
      card.get('supportsAuthenticatedExtendedCard', 'supportsExtendedAgentCard').flag,
    extensions: extensions.present
      ? extensions.items.map((extension) => ({
          uri: extension.get('uri').text ?? extension.text ?? '',
          description: extension.get('description').text,
          required: extension.get('required').flag,
          params: extension.get('params').object,
        }))
      : undefined,
  };
}

function readSkill(skill: Located): Skill {
  return {
    id: skill.get('id').text ?? '',
    name: skill.get('name').text ?? skill.text ?? '',
    description: skill.get('description').text ?? '',
    tags: skill.get('tags').texts ?? [],
    examples: skill.get('examples').texts,
    inputModes: skill.get('inputModes').texts,
    outputModes: skill.get('outputModes').texts,
    securityRequirements: readRequirements(skill),
  };
}
