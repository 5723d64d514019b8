import type { Json } from '../json/json';
import type { CatalogueEntry } from './card-report';
import type { Located } from './located';
import { catalogueItems } from './parse-document';
import { normaliseCard } from './read-card';

/**
 * The agents of a catalogue, without a request to any of them. `resolve` turns a reference into what to connect to,
 * and returns nothing for one that the catalogue may not name.
 */
export function readCatalogue(json: Json, resolve: (reference: string) => string | undefined): CatalogueEntry[] {
  return (catalogueItems(json) ?? []).map((item, index) => {
    const inner = item.get('card', 'agentCard');
    const card = inner.object ? inner : item;
    const name = card.get('name').text ?? item.get('name').text;
    if (isWholeCard(card)) {
      const { description, skills, supportedInterfaces } = normaliseCard(card.value!);
      return {
        name: name || `Entry ${index + 1}`,
        description,
        input: JSON.stringify(card.value, null, 2),
        location: supportedInterfaces[0]?.url,
        skills: skills.map((skill) => skill.name || skill.id),
      };
    }
    const reference = (item.object ? item.get('cardUrl', 'agentCardUrl', 'card', 'agentCard', 'url') : item).value;
    const location = typeof reference === 'string' ? reference.trim() : undefined;
    const input = location ? resolve(location) : undefined;
    return {
      name: name || location || `Entry ${index + 1}`,
      description: item.get('description').text,
      input,
      location,
      skills: [],
      problem: input ? undefined : 'This entry is neither a card nor the URL of one.',
    };
  });
}

function isWholeCard(entry: Located): boolean {
  return entry.get('supportedInterfaces', 'capabilities', 'skills').present;
}
