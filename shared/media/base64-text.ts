import { fromBase64 } from '../base64';

const DATA_URL_START = /^data:[^,]{0,200};base64,/i;

/** Decodes base64 text of either alphabet piece by piece, so that a large file never takes one long step. */
export class Base64Reader {
  private rest: string | undefined;

  /** Throws when the text is not base64. */
  push(text: string): Uint8Array<ArrayBuffer> {
    const joined = this.rest === undefined ? text.replace(DATA_URL_START, '') : this.rest + text;
    const digits = joined.replace(/[\r\n]/g, '');
    const whole = digits.length - (digits.length % 4);
    this.rest = digits.slice(whole);
    return fromBase64(digits.slice(0, whole));
  }

  end(): Uint8Array<ArrayBuffer> {
    return fromBase64(this.rest ?? '');
  }
}

/** What a text's start decodes to, if it consists of base64 alone. */
export function decodeBase64Head(head: string): Uint8Array | undefined {
  if (!/^[\w+/-]{16}[\w+/\r\n-]*={0,2}\r?\n?$/.test(head.replace(DATA_URL_START, ''))) return undefined;
  try {
    return new Base64Reader().push(head);
  } catch {
    return undefined;
  }
}
