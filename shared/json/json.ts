import { parse as parseLossless } from 'lossless-json';

export type Json = string | number | boolean | null | ExactNumber | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json | undefined;
}

// Node 20 has no JSON.rawJSON, so digits travel through JSON.stringify behind a marker that no input can guess.
const MARKER = `exact-${Math.random().toString(36).slice(2)}:`;
const MARKED_NUMBER = new RegExp(`"${MARKER}([^"]+)"`, 'g');
let markedNumbers = 0;

/** A number whose spelling a double would lose, such as `1.0` or `9007199254740993`. */
export class ExactNumber {
  constructor(readonly digits: string) {}

  valueOf(): number {
    return Number(this.digits);
  }

  toString(): string {
    return this.digits;
  }

  toJSON(): string {
    markedNumbers++;
    return MARKER + this.digits;
  }
}

export const JSON_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/;
const NUMBER_AT_RISK = /[:,[]\s*(?:-?\d+(?:\.\d+|[eE])|-?\d{16}|-0)[\d.eE+-]*(?=\s*[,\]}])/g;

function losesDigits(text: string): boolean {
  NUMBER_AT_RISK.lastIndex = 0;
  for (let match = NUMBER_AT_RISK.exec(text); match; match = NUMBER_AT_RISK.exec(text)) {
    if (readNumber(match[0].slice(1).trim()) instanceof ExactNumber) return true;
  }
  return false;
}

function readNumber(digits: string): number | ExactNumber {
  const value = Number(digits);
  return String(value) === digits ? value : new ExactNumber(digits);
}

/** `JSON.parse` that keeps every number as it was written. Throws the same SyntaxError. */
export function parseJson(text: string): Json {
  const value = JSON.parse(text) as Json;
  if (typeof value === 'number') return readNumber(text.trim());
  if (!losesDigits(text)) return value;
  return withExactNumbers(
    value,
    parseLossless(text, null, { parseNumber: readNumber, onDuplicateKey: ({ newValue }) => newValue }),
  );
}

// Only the numbers are taken from lossless-json, which would turn a "__proto__" key into a prototype.
function withExactNumbers(plain: Json, exact: unknown): Json {
  if (typeof plain === 'number') return exact instanceof ExactNumber ? exact : plain;
  if (typeof plain !== 'object' || plain === null || typeof exact !== 'object' || exact === null) return plain;
  const members = plain as Record<string, Json>;
  for (const [key, member] of Object.entries(members)) {
    members[key] = withExactNumbers(member, (exact as Record<string, unknown>)[key]);
  }
  return plain;
}

/** `JSON.stringify` that writes an ExactNumber as its digits. Use it for anything that came from `parseJson`. */
export function stringifyJson(value: unknown, indent?: number): string {
  return keepingDigits(() => JSON.stringify(value, null, indent));
}

/** The same for any other serializer that honours `toJSON`. */
export function keepingDigits(serialize: () => string): string {
  const before = markedNumbers;
  const text = serialize();
  return markedNumbers === before ? text : text.replace(MARKED_NUMBER, '$1');
}

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof ExactNumber);
}
