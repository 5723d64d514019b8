import type { Json } from '../json/json';
import { readJsonBody } from '../protocol/json-body';
import { textOfValue } from './variables';

/** What a text box means: JSON, or else the text itself. */
export function typedValue(text: string): Json {
  const { json } = readJsonBody(text);
  return json === undefined ? text : json;
}

/** Text is quoted only where it would be taken for JSON. */
export function shownValue(value: Json): string {
  return typedValue(textOfValue(value)) === value ? textOfValue(value) : JSON.stringify(value);
}
