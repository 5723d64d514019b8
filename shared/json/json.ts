export type Json = string | number | boolean | null | ExactNumber | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json | undefined;
}

/** A number whose spelling a double would lose, such as `1.0` or `9007199254740993`. */
export class ExactNumber {
  constructor(readonly digits: string) {}

  valueOf(): number {
    return Number(this.digits);
  }

  toString(): string {
    return this.digits;
  }

  toJSON(): RawJSON {
    return JSON.rawJSON(this.digits);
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
  // A reviver makes parsing several times slower, so it runs only for a text that needs it.
  if (!losesDigits(text)) return value;
  return JSON.parse(text, (_key, member, { source }) => (typeof member === 'number' ? readNumber(source!) : member));
}

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof ExactNumber);
}
