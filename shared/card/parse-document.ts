import { parse as parseLossless } from 'lossless-json';
import { formatBytes } from '../format';
import { isJsonObject, parseJson, type Json } from '../json/json';
import { describeHtml } from '../protocol/json-body';
import { messageOf, UserError } from '../user-error';
import { Located } from './located';

/** The limits on a card, a catalogue and a key set. */
export const MAX_DOCUMENT_BYTES = 4_000_000;
const MAX_DEPTH = 100;

export function tooLarge(what: string, code?: string): UserError {
  return new UserError(`${what} is larger than the limit of ${formatBytes(MAX_DOCUMENT_BYTES)}.`, code);
}

export function decodeDocument(bytes: Uint8Array, what: string, code?: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new UserError(`${what} is not UTF-8 text, as JSON must be.`, code);
  }
}

/** Parses a card, a catalogue or a key set. `what` starts the sentence that says why it could not be. */
export function parseDocument(text: string, what: string, code?: string): Json {
  if (text.length > MAX_DOCUMENT_BYTES) throw tooLarge(what, code);
  if (text.trim() === '') throw new UserError(`${what} is empty.`, code);
  if (/^\s*</.test(text)) throw new UserError(`${what} is ${describeHtml(text) ?? 'HTML or XML'}, not JSON.`, code);
  let plain: Json;
  try {
    plain = JSON.parse(text) as Json;
  } catch {
    throw new UserError(`${what} is not valid JSON: ${syntaxProblem(text)}.`, code);
  }
  if (isDeeper(plain, MAX_DEPTH)) throw new UserError(`${what} is nested more than ${MAX_DEPTH} levels deep.`, code);
  return parseJson(text);
}

/** JSON.parse leaves the position out of some messages, and quotes text that may hold a secret. */
function syntaxProblem(text: string): string {
  let message = '';
  try {
    parseLossless(text, null, { onDuplicateKey: () => undefined });
  } catch (error) {
    message = messageOf(error);
  }
  const [, problem, position] = /^(.*) at position (\d+)$/s.exec(message) ?? [];
  if (position === undefined) return 'it cannot be parsed';
  const before = text.slice(0, Number(position));
  const lines = before.split(/\r\n?|\n/);
  const rest = text.slice(before.length);
  let cause = problem!;
  if (rest.trim() === '') cause = 'it stops before its end';
  else if (rest.startsWith('```')) cause = 'it is wrapped in a Markdown code fence';
  else if (/^\/[/*]/.test(rest)) cause = 'JSON allows no comments';
  else if (/^[}\]]/.test(rest) && before.trimEnd().endsWith(',')) cause = 'JSON allows no comma after the last member';
  else if (/^['‘“]/.test(rest)) cause = 'JSON needs straight double quotes';
  return `${cause} (line ${lines.length}, column ${lines.at(-1)!.length + 1})`;
}

function isDeeper(value: Json | undefined, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((member) => isDeeper(member as Json, levels - 1));
}

/** Tells a card, however broken, from the other JSON that a server may answer with. */
export function looksLikeCard(json: Json): boolean {
  if (!isJsonObject(json)) return false;
  const card = new Located(json);
  if (card.get('supportedInterfaces', 'skills', 'defaultInputModes', 'preferredTransport').present) return true;
  return card.get('name').present && card.get('url', 'capabilities', 'protocolVersion', 'description').present;
}

/** What a document holds. An `object` does not look like a card, but is taken for one if the user says so. */
export function kindOfDocument(text: string, what: string, code?: string): 'catalogue' | 'card' | 'object' | 'other' {
  const json = parseDocument(text, what, code);
  if (catalogueItems(json)) return 'catalogue';
  if (looksLikeCard(json)) return 'card';
  return isJsonObject(json) ? 'object' : 'other';
}

/** The entries of a catalogue: a list, bare or under a usual name. */
export function catalogueItems(json: Json): Located[] | undefined {
  const root = new Located(json);
  if (Array.isArray(json)) return root.items;
  if (root.get('supportedInterfaces', 'skills').present) return undefined;
  const list = root.get('agents', 'agentCards', 'cards', 'items');
  return Array.isArray(list.value) ? list.items : undefined;
}
