import { isTypo, withoutSpelling } from '../../spelling';
import type { Field, Shape } from './shapes';

/** Names that other versions, drafts and guides give to a member, with the members that they may stand for. */
const OTHER_NAMES = new Map([
  ['id', ['messageId', 'artifactId', 'taskId']],
  ['taskId', ['id']],
  ['sessionId', ['contextId']],
  ['content', ['parts', 'text']],
  ['parts', ['content']],
  ['type', ['kind']],
  ['mimeType', ['mediaType']],
  ['mediaType', ['mimeType']],
  ['bytes', ['raw', 'fileWithBytes']],
  ['uri', ['url', 'fileWithUri']],
  ['fileWithBytes', ['bytes']],
  ['fileWithUri', ['uri']],
  ['status', ['state']],
]);

/** The field that `key` names in another letter case, in snake_case, or by its name in the .proto file. */
export function respelledField(shape: Shape, key: string): Field | undefined {
  const plain = withoutSpelling(key);
  return shape.fields.find(({ name, protoName }) => name.toLowerCase() === plain || protoName === key);
}

/** The field, absent from `object`, that the unknown `key` was probably meant to be. */
export function meantField(shape: Shape, key: string, object: object): Field | undefined {
  const absent = shape.fields.filter(({ name }) => !(name in object));
  const otherNames = OTHER_NAMES.get(key);
  return absent.find(({ name }) => otherNames?.includes(name)) ?? absent.find(({ name }) => isTypo(key, name));
}

const STATE_SYNONYMS = new Map([
  ['cancelled', 'canceled'],
  ['unknown', 'unspecified'],
  ['assistant', 'agent'],
]);

/** The number of the enum value that `written` spells in any dialect or letter case, or -1. */
export function respelledEnum(field: Field, written: string): number {
  const bare = (name: string): string => withoutSpelling(name).replace(/^(taskstate|role)/, '');
  const wanted = STATE_SYNONYMS.get(bare(written)) ?? bare(written);
  return field.modelValues.findIndex((name) => bare(name) === wanted);
}
