import { concatBytes, toBytes } from '../bytes';
import type { Part } from '../protocol/model';
import { essenceOf } from '../protocol/wire';
import type { Content } from '../recording/views';
import { countUpTo } from '../sorted';

/** Returns undefined for text that is not base64. */
export type Base64Decoder = (text: string) => Uint8Array | undefined;

interface Joined extends Omit<Content, 'ref'> {
  pieces: { offset: number; bytes: Uint8Array }[];
}

const SELF_CONTAINED = /^(?:image|audio|video)\/|^application\/(?:pdf|zip)$/;
const ENDS_IN_HALF_A_CHARACTER = /[\uD800-\uDBFF]$/;

/** Turns a growing list of parts into contents, and does the work for each part once. */
export class PartList {
  private readonly joined: Joined[] = [];
  private taken = 0;
  /** Text that belongs to the last content and is not encoded yet. */
  private text = '';

  constructor(private readonly decodeBase64: Base64Decoder) {}

  /** `parts` must start with those of the last call. */
  update(parts: readonly Part[]): this {
    while (this.taken < parts.length) this.add(parts[this.taken++]!);
    // A chunk may end between the two halves of an emoji.
    this.encodeText(ENDS_IN_HALF_A_CHARACTER.test(this.text.slice(-1)) ? -1 : Infinity);
    return this;
  }

  contents(refPrefix: string): Content[] {
    return this.joined.map(({ pieces: _pieces, ...content }, i) => ({ ref: `${refPrefix}/${i}`, ...content }));
  }

  read(content: number, offset: number, length: number): Uint8Array {
    const pieces = this.joined[content]?.pieces ?? [];
    const first = Math.max(0, countUpTo(pieces, offset, (piece) => piece.offset) - 1);
    const last = countUpTo(pieces, offset + length - 1, (piece) => piece.offset);
    return concatBytes(
      pieces
        .slice(first, last)
        .map((piece) => piece.bytes.subarray(Math.max(0, offset - piece.offset), offset + length - piece.offset)),
    );
  }

  private add(part: Part): void {
    const last = this.joined[this.joined.length - 1];
    if (typeof part.text === 'string') {
      if (!continues(last, 'text', part)) this.start('text', part);
      this.text += part.text;
    } else if (typeof part.raw === 'string') {
      const bytes = this.decodeBase64(part.raw);
      const joins = bytes && continues(last, 'raw', part) && !startsAnotherFile(last!, bytes);
      const content = joins ? last! : this.start('raw', part);
      if (!bytes) content.problem = 'The inline bytes are not valid base64.';
      append(content, bytes ?? toBytes(part.raw));
    } else if (typeof part.url === 'string') this.start('url', part).url = part.url;
    else if (part.data !== undefined) append(this.start('data', part), toBytes(JSON.stringify(part.data)));
  }

  private start(kind: Content['kind'], { mediaType, filename }: Part): Joined {
    this.encodeText(Infinity);
    const content: Joined = { kind, mediaType: named(mediaType), filename: named(filename), size: 0, pieces: [] };
    this.joined.push(content);
    return content;
  }

  private encodeText(end: number): void {
    if (!this.text) return;
    append(this.joined[this.joined.length - 1]!, toBytes(this.text.slice(0, end)));
    this.text = this.text.slice(end);
  }
}

function named(value: unknown): string | undefined {
  return typeof value === 'string' && value ? value : undefined;
}

function append(content: Joined, bytes: Uint8Array): void {
  content.pieces.push({ offset: content.size, bytes });
  content.size += bytes.length;
}

/** Later chunks often leave out the media type and file name. */
function continues(last: Joined | undefined, kind: Content['kind'], { mediaType, filename }: Part): boolean {
  if (last?.kind !== kind || last.problem) return false;
  return (!mediaType || mediaType === last.mediaType) && (!filename || filename === last.filename);
}

/** A task's snapshot shows chunks and separate files alike as adjacent parts. A repeated signature tells them apart. */
function startsAnotherFile(last: Joined, bytes: Uint8Array): boolean {
  const signature = last.pieces[0]!.bytes.subarray(0, 4);
  return SELF_CONTAINED.test(essenceOf(last.mediaType)) && signature.every((byte, i) => byte === bytes[i]);
}
