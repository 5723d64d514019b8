import { excerpt } from '../format';
import { ExactNumber, parseJson, type Json } from '../json/json';
import { messageOf } from '../user-error';
import { toText } from '../bytes';

/** Deeper JSON is refused, because every viewer and serializer after this point recurses. */
export const MAX_NESTING = 256;
export const TOO_DEEP = `is nested more than ${MAX_NESTING} levels deep, which is more than A2A Lens reads`;

export interface Body {
  /** Absent when nothing could be read. */
  json?: Json;
  /** What is wrong with the encoding, as the rest of a sentence: "is not valid UTF-8". */
  fault?: string;
}

const strictUtf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

export function readJsonBody(body: string | Uint8Array): Body {
  if (typeof body === 'string') return readText(body);
  try {
    return readText(strictUtf8.decode(body));
  } catch {
    return { fault: 'is not valid UTF-8', ...readText(toText(body)) };
  }
}

function readText(text: string): Body {
  try {
    const json = parseJson(text);
    return text.length > 2 * MAX_NESTING && isDeeperThan(json, MAX_NESTING) ? { fault: TOO_DEEP } : { json };
  } catch (error) {
    if (error instanceof RangeError) return { fault: TOO_DEEP };
    if (text.startsWith('\uFEFF')) return { fault: 'starts with a byte-order mark', ...readText(text.trimStart()) };
    return { fault: whyNotJson(text, error) };
  }
}

function isDeeperThan(value: Json | undefined, levels: number): boolean {
  if (typeof value !== 'object' || value === null || value instanceof ExactNumber) return false;
  if (levels === 0) return true;
  return (Array.isArray(value) ? value : Object.values(value)).some((member) => isDeeperThan(member, levels - 1));
}

/** "an HTML page", with its title, when that is what `text` is. */
export function describeHtml(text: string): string | undefined {
  const start = text.slice(0, 2000);
  if (!/^\s*<(?:!doctype html|html|head|body|title|h1)/i.test(start)) return undefined;
  const title = /<(?:pre|h1)>([^<]+)/i.exec(start)?.[1] ?? /<title>([^<]+)/i.exec(start)?.[1];
  return title ? `an HTML page ("${excerpt(title, 80)}")` : 'an HTML page';
}

function whyNotJson(text: string, error: unknown): string {
  const start = excerpt(text, 60);
  if (start === '') return 'is empty';
  const page = describeHtml(text);
  if (page) return `is ${page}, not JSON`;
  if (start === '[DONE]') return 'is "[DONE]", an end marker that A2A does not have';
  if (/^(?:data|event):/.test(start)) return 'has Server-Sent Events framing ("data:") where JSON belongs';
  if (/^\{\s?'/.test(start)) return 'has single quotes, as a printed Python dict does, so it is not JSON';
  if (!/^[{[]/.test(start)) return `is not JSON: it begins "${start}"`;
  const reason = messageOf(error);
  if (reason.includes('after JSON') && /^\s*\{.*\}\s*\{/.test(text))
    return 'holds several JSON values in a row. A stream needs "data:" before each, and a blank line after it';
  const number = /token '[NI]'/.test(reason) && /[:,[]\s*(NaN|Infinity)\s*[,}\]]/.exec(text)?.[1];
  if (number) return `holds ${number}, which Python's json module writes but JSON does not have`;
  const position = Number(/position (\d+)/.exec(reason)?.[1]);
  if (reason.includes('end of JSON') || position >= text.trimEnd().length) return 'is JSON that stops before its end';
  return `is not valid JSON (${excerpt(reason, 120)})`;
}
