import { concatBytes, NO_BYTES } from '../bytes';
import type { Frame } from '../recording/frame';
import { CUT_OFF, pushConfigMember, stringEnd, stringMember, type FieldMarker, type FieldsRead } from './json-fields';
import type { MaskKind, SecretField } from './mask-report';
import { structString, type Span } from './protobuf-fields';
import type { SecretSet } from './secret-set';
import { MASK_BYTE } from './spellings';
import { StreamedText } from './streamed-text';

interface Held {
  frame: Frame;
  /** Where its bytes start among all the bytes of the body. */
  start: number;
  copied: boolean;
}

export interface Piece {
  /** More of the same text may follow in the next frame. */
  continues: boolean;
  /** Secrets that the caller located. */
  fields?: SecretField[];
  /** The texts of parts, where they are not JSON strings. */
  texts?: Span[];
}

function readField({ field, bytes: name }: FieldMarker, bytes: Uint8Array, start: number): FieldsRead {
  if (field === 'oauth-struct') return { fields: structString(bytes, start + name.length), cutOff: false };
  if (field === 'push') return pushConfigMember(bytes, start + name.length);
  const { fields, cutOff } = stringMember(bytes, start + name.length, 'oauth');
  // Several words are the description of a scope or a parameter, not a token.
  return { fields: fields.filter(({ value }) => !/\w \w+ \w/.test(value)), cutOff };
}

/** Masks one body, frame by frame. It keeps a frame only while the bytes after it could complete a secret. */
export class BodyMasker {
  private held: Held[] = [];
  private length = 0;
  /** The unmasked end of the body so far, which is searched again together with the next frame. */
  private carry: Uint8Array = NO_BYTES;
  private cutFields: SecretField[] = [];
  private counted = new Set<number>();
  private readonly text?: StreamedText;

  constructor(
    private readonly secrets: SecretSet,
    private readonly count: (kind: MaskKind) => void,
    streamed = false,
  ) {
    if (streamed) this.text = new StreamedText(secrets, (at, mask) => this.write(at, mask), count);
  }

  /** Takes a frame, and appends to `released` those that can no longer change. */
  push(frame: Frame, piece: Piece, released: Frame[]): void {
    const bytes = this.carry.length > 0 ? concatBytes([this.carry, frame.bytes]) : frame.bytes;
    const base = this.length - this.carry.length;
    this.held.push({ frame, start: this.length, copied: false });
    this.length += frame.bytes.length;

    const open = this.maskBytes(bytes, base, piece);
    this.carry = piece.continues && open < bytes.length ? bytes.subarray(open) : NO_BYTES;
    const settled = this.length - this.carry.length;
    if (this.counted.size > 0) this.counted = new Set([...this.counted].filter((at) => at >= settled));
    const until = Math.min(settled, this.text?.heldFrom ?? Infinity);
    if (until === this.length) return this.releaseAll(released);
    while (this.held[0]!.start + this.held[0]!.frame.bytes.length <= until) released.push(this.held.shift()!.frame);
  }

  end(released: Frame[]): void {
    for (const field of this.cutFields) this.maskField(field, 0);
    this.releaseAll(released);
  }

  private releaseAll(released: Frame[]): void {
    for (const { frame } of this.held) released.push(frame);
    this.held = [];
  }

  /** Returns where the part of `bytes` starts that cannot be judged yet. */
  private maskBytes(bytes: Uint8Array, base: number, piece: Piece): number {
    let hits = this.secrets.search(bytes);
    let open = piece.continues ? this.secrets.openTail(bytes) : bytes.length;
    if (hits.length === 0 && !piece.fields) return open;
    const fields = piece.fields ?? [];
    const texts = piece.texts ?? [];
    let objectEnd = 0;
    let paused = piece.texts?.length === 0;
    this.cutFields = [];

    for (const { pattern, start } of hits) {
      if ('mask' in pattern || (pattern.field === 'push' && start < objectEnd)) continue;
      if (pattern.field === 'pause') paused = true;
      else if (pattern.field !== 'text') {
        const read = readField(pattern, bytes, start);
        objectEnd = read.end ?? objectEnd;
        if (read.cutOff) open = Math.min(open, start);
        for (const field of read.fields) {
          if (field.value || !piece.continues) fields.push(field);
          else this.cutFields.push({ ...field, start: base + field.start, end: base + field.end });
        }
      } else if (this.text && !piece.texts) {
        const end = stringEnd(bytes, start + pattern.bytes.length);
        if (end === CUT_OFF) open = Math.min(open, start);
        if (end >= 0) texts.push({ start: start + pattern.bytes.length, end });
      }
    }

    if (fields.length > 0 && fields.filter(({ value }) => this.secrets.learn(value)).length > 0) {
      hits = this.secrets.search(bytes);
      if (piece.continues) open = Math.min(open, this.secrets.openTail(bytes));
    }
    for (const field of fields) this.countOnce(base + field.start, field.kind);
    for (const { pattern, start } of hits) {
      if (!('mask' in pattern)) continue;
      this.write(base + start, pattern.mask);
      this.countOnce(base + start, 'echo');
    }
    for (const field of fields) this.maskField(field, base);
    for (const span of texts) this.text?.append(bytes, span, base);
    if (paused) this.text?.stopWaiting();
    return open;
  }

  private maskField({ start, end, kind }: SecretField, base: number): void {
    if (end === start) return;
    this.write(base + start, new Uint8Array(end - start).fill(MASK_BYTE));
    this.countOnce(base + start, kind);
  }

  private countOnce(at: number, kind: MaskKind): void {
    if (!this.counted.has(at)) this.count(kind);
    this.counted.add(at);
  }

  private write(at: number, mask: Uint8Array): void {
    for (let index = this.held.length - 1; index >= 0; index--) {
      const held = this.held[index]!;
      const from = Math.max(at, held.start);
      const to = Math.min(at + mask.length, held.start + held.frame.bytes.length);
      if (from < to) {
        if (!held.copied) held.frame = { ...held.frame, bytes: new Uint8Array(held.frame.bytes) };
        held.copied = true;
        held.frame.bytes.set(mask.subarray(from - at, to - at), from - held.start);
      }
      if (held.start <= at) return;
    }
  }
}
