import { toBytes } from '../bytes';
import { binaryOf } from './binary-of';

export const MASK = '*';
export const MASK_BYTE = MASK.charCodeAt(0);

/** One way in which a secret can appear on the wire, and what to write in its place. */
export interface Spelling {
  secret: string;
  bytes: Uint8Array;
  mask: Uint8Array;
}

type Escape = (text: string) => string;

const unit = (character: string): string => character.charCodeAt(0).toString(16).padStart(4, '0');
const lowerUnit: Escape = (character) => `\\u${unit(character)}`;
const upperUnit: Escape = (character) => `\\u${unit(character).toUpperCase()}`;
const json: Escape = (text) => JSON.stringify(text).slice(1, -1);
const asciiJson: Escape = (text) => json(text).replace(/[^ -~]/g, lowerUnit);

function percent(unsafe: RegExp): Escape {
  return (text) => binaryOf(toBytes(text)).replace(unsafe, (byte) => `%${unit(byte).slice(2).toUpperCase()}`);
}

// As written by JavaScript, Python, PHP, Go, Gson and .NET; and JSON inside a JSON string.
const JSON_ESCAPES: Escape[] = [
  json,
  asciiJson,
  (text) => asciiJson(text).replaceAll('/', '\\/'),
  (text) => json(text).replaceAll('/', '\\/'),
  (text) => json(text).replace(/[<>&]/g, lowerUnit),
  (text) => json(text).replace(/[<>&=']/g, lowerUnit),
  (text) => json(text).replace(/\\"|[<>&'+`]|[^ -~]/g, (found) => upperUnit(found.at(-1)!)),
  (text) => json(json(text)),
  (text) => json(asciiJson(text)),
];

const URL_ESCAPES: Escape[] = [
  /[^\w.~-]/g,
  /[^\w.~/-]/g,
  /[^\w.*-]/g,
  /[^\w.~!*'()-]/g,
  /[^\w.~!*'();/?:@&=+$,#-]/g,
].flatMap((unsafe): Escape[] => {
  const escape = percent(unsafe);
  return [
    escape,
    (text) => escape(text).replaceAll('%20', '+'),
    (text) => escape(text).replace(/%../g, (code) => code.toLowerCase()),
  ];
});

const ESCAPES = [...JSON_ESCAPES, ...URL_ESCAPES];
const ESCAPES_OF_EVERY_CHARACTER: Escape[] = [(text) => text.replace(/[^]/g, lowerUnit), percent(/[^]/g)];

/** The base64 characters that depend on `binary` alone when it starts `shift` bytes into a group of three. */
function base64Core(binary: string, shift: number): string {
  const encoded = btoa('\0'.repeat(shift) + binary);
  return encoded.slice(Math.ceil((shift * 4) / 3), Math.floor(((shift + binary.length) * 4) / 3));
}

function* base64Spellings(text: string): Generator<[string, string]> {
  const binary = binaryOf(toBytes(text));
  for (const shift of [0, 1, 2]) {
    // A last byte that shares its low half with the next character must not decode to a quotation mark.
    const last = (shift + binary.length) % 3 === 2 ? '@' : MASK;
    const mask = base64Core(MASK.repeat(binary.length - 1) + last, shift);
    const core = base64Core(binary, shift);
    yield [core, mask];
    if (!/[+/]/.test(core)) continue;
    yield [core.replaceAll('+', '-').replaceAll('/', '_'), mask];
    for (const escape of ESCAPES) {
      // An escape is longer than its character, so it has to stay for the text to keep both of its lengths.
      const kept = mask.replace(/./g, (character, at: number) =>
        escape(core[at]!).length > 1 ? escape(core[at]!) : character,
      );
      yield [escape(core), kept];
    }
  }
}

export function spellingsOf(secret: string): Spelling[] {
  const masks = new Map([...new Set([secret, json(secret)])].flatMap((text) => [...base64Spellings(text)]));
  const escapes = /^[a-z\d]*$/i.test(secret) ? [] : ESCAPES;
  for (const text of [secret, ...[...escapes, ...ESCAPES_OF_EVERY_CHARACTER].map((escape) => escape(secret))]) {
    // Digits may stand in JSON as a number, which has to remain one.
    masks.set(text, (/^\d+$/.test(text) ? '9' : MASK).repeat(toBytes(text).length));
  }
  return [...masks].map(([text, mask]) => ({ secret, bytes: toBytes(text), mask: toBytes(mask) }));
}
