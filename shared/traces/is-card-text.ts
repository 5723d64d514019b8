import { isJsonObject } from '../json/json';
import { readJsonBody } from '../protocol/json-body';
import { rememberLast } from '../remember-last';

/** The fold reads a recording's card without checking that it is a JSON object. */
export const isCardText = rememberLast((text: string): boolean => {
  const { json, fault } = readJsonBody(text);
  return !fault && isJsonObject(json);
});
