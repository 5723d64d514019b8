import { quoted } from '../../format';
import type { Report } from '../../rules/finding';
import type { Located } from '../located';

const MEDIA_TYPE = /^[\w!#$&^.+*-]+\/[\w!#$&^.+*-]+\s*(;|$)/;
const MEANT_TYPES = new Map([
  ['text', 'text/plain'],
  ['json', 'application/json'],
  ['data', 'application/json'],
  ['markdown', 'text/markdown'],
  ['html', 'text/html'],
  ['image', 'image/*'],
  ['audio', 'audio/*'],
  ['video', 'video/*'],
  ['pdf', 'application/pdf'],
  ['file', 'application/octet-stream'],
]);

export function checkSkills(card: Located, report: Report): void {
  const skills = card.get('skills').items;
  const seen = new Set<string>();
  for (const { text, pointer } of skills.map((skill) => skill.get('id'))) {
    if (!text) continue;
    if (seen.has(text)) report('card/duplicate-skill-id', `An earlier skill has the id ${quoted(text)} too.`, pointer);
    seen.add(text);
  }

  const lists = [
    card.get('defaultInputModes'),
    card.get('defaultOutputModes'),
    ...skills.flatMap((skill) => [skill.get('inputModes'), skill.get('outputModes')]),
  ];
  for (const { value, pointer } of lists.flatMap((list) => list.items)) {
    if (typeof value !== 'string' || MEDIA_TYPE.test(value)) continue;
    const meant = MEANT_TYPES.get(value.toLowerCase());
    const hint = meant ? ` Did you mean "${meant}"?` : '';
    report('card/mode-not-media-type', `The mode ${quoted(value)} is not a media type.${hint}`, pointer);
  }
}
