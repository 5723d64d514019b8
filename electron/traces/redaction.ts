import { excerpt, formatCount } from '../../shared/format';
import { Amendments } from '../../shared/masking/amendments';
import { isSearchable } from '../../shared/masking/common-values';
import { SHORTEST_PATTERN } from '../../shared/masking/pattern-index';
import { SecretSet } from '../../shared/masking/secret-set';
import { MASK } from '../../shared/masking/spellings';
import { SpreadSecrets } from '../../shared/masking/spread-secrets';
import type { Frame } from '../../shared/recording/frame';
import { createFileRemover, type FileTally } from '../../shared/traces/file-remover';
import type { RecordingStream, Removal } from '../../shared/traces/trace';
import { createTraceMasker, maskInfo } from '../../shared/traces/trace-masker';
import { UserError } from '../../shared/user-error';
import { decodeBase64 } from '../recorder/open-recording';
import { asBuffer } from '../system/buffers';
import type { Amend, Part } from './select-frames';

export interface RedactionOptions {
  /** Text to mask besides the secrets. */
  mask?: string[];
  withoutFiles?: boolean;
}

const MASKED = MASK.repeat(SHORTEST_PATTERN);
/** A mask as text, and in base64. */
const MASK_UNITS = [MASK, btoa(MASK.repeat(3))];
const MASKED_RUNS = new RegExp(MASK_UNITS.map((unit) => `(?:${unit.replace(MASK, '\\*')}){2,}`).join('|'));

/** The user's own texts, each of which is ticked off when a search meets it. */
class ChosenTexts extends SecretSet {
  readonly unseen: Set<string>;

  constructor(texts: string[]) {
    super();
    this.add(texts);
    this.unseen = new Set(texts);
  }

  override search(bytes: Uint8Array): ReturnType<SecretSet['search']> {
    const hits = super.search(bytes);
    for (const { pattern } of hits) if ('secret' in pattern) this.unseen.delete(pattern.secret);
    return hits;
  }
}

/** Takes out of recordings what must not leave the machine, and keeps count of it. */
export class Redaction {
  private readonly extra: ChosenTexts;
  private readonly found = new Map<string, Removal>();
  private readonly files: FileTally = { count: 0, bytes: 0 };
  private bodyCount = 0;
  private extraCount = 0;

  constructor(
    private readonly secrets: SecretSet,
    private readonly options: RedactionOptions,
  ) {
    const texts = (options.mask ?? []).map((text) => text.trim()).filter(Boolean);
    const vague = texts.find((text) => !isSearchable(text));
    if (vague !== undefined) {
      const why =
        vague.length < SHORTEST_PATTERN
          ? `is shorter than ${formatCount(SHORTEST_PATTERN, 'character')}`
          : 'also occurs in the protocol, its ids or its times';
      throw new UserError(`“${excerpt(vague, 40)}” ${why}. Mask it together with the text around it.`, 'usage');
    }
    this.extra = new ChosenTexts(texts);
  }

  get notFound(): string[] {
    return [...this.extra.unseen];
  }

  /** Complete once all frames have been read. */
  get removed(): Removal[] {
    const removed = [...this.found.values()];
    if (this.bodyCount > 0) removed.push({ kind: 'body', label: 'Secret in a body', count: this.bodyCount });
    if (!this.extra.isEmpty) removed.push({ kind: 'text', label: 'Text that you chose', count: this.extraCount });
    const { count, bytes } = this.files;
    if (this.options.withoutFiles)
      removed.push({ kind: 'file', label: 'File contents', count, bytes: Math.round(bytes) });
    return removed;
  }

  /** For text that was joined from several frames, and so can spell a secret that no frame holds. */
  readonly maskText = (text: string): string => this.extra.maskText(this.secrets.maskText(text));

  /** Finds what is spread over several events, which may lie in several recordings. */
  readonly examine = (parts: Part[]): Amend => {
    const [known, chosen] = [new Amendments(), new Amendments()];
    const [secrets, extra] = [
      new SpreadSecrets(this.secrets, decodeBase64),
      new SpreadSecrets(this.extra, decodeBase64),
    ];
    for (const { views, exchanges } of parts) {
      secrets.read(views, known);
      this.extraCount += extra.read(views, chosen).filter((index) => exchanges?.has(index) ?? true).length;
    }
    return (id, segment, frames) => {
      known.apply(id, segment, frames);
      if (!chosen.concerns(id, segment)) return;
      // The masks over the user's own text are no secrets, and are counted already.
      for (const { bytes } of frames) this.bodyCount += masksIn(bytes);
      chosen.apply(id, segment, frames);
      for (const { bytes } of frames) this.bodyCount -= masksIn(bytes);
    };
  };

  apply({ info, batches }: RecordingStream): RecordingStream {
    return { info: maskInfo(maskInfo(info, this.secrets), this.extra), batches: this.mask(batches) };
  }

  private async *mask(batches: AsyncIterable<Frame[]>): AsyncGenerator<Frame[]> {
    const withoutFiles = this.options.withoutFiles && createFileRemover(this.files);
    const known = createTraceMasker(this.secrets);
    const extra = this.extra.isEmpty ? undefined : createTraceMasker(this.extra);
    const take = (frames: Frame[], last: boolean): Frame[] => {
      const masked = known.mask(withoutFiles ? frames.map(withoutFiles) : frames, last);
      for (const frame of masked) this.countMasks(frame);
      return extra?.mask(masked, last) ?? masked;
    };
    for await (const frames of batches) yield take(frames, false);
    yield take([], true);
    this.extraCount += extra?.report().echo ?? 0;
  }

  /** Most secrets were masked when they were recorded, so their masks are all that is left to count. */
  private countMasks({ meta, bytes }: Frame): void {
    if (meta && 'headers' in meta) {
      for (const [name, value] of meta.headers) {
        if (/\*\*|^(?:\S+ |[^;]*=)\*$/.test(value)) this.count('header', `${excerpt(name, 40).toLowerCase()} header`);
      }
    }
    if (meta && 'url' in meta && MASKED_RUNS.test(meta.url)) this.count('url', 'Secret in a URL');
    this.bodyCount += masksIn(bytes);
  }

  private count(kind: Removal['kind'], label: string): void {
    this.found.getOrInsert(label, { kind, label, count: 0 }).count++;
  }
}

function masksIn(bytes: Uint8Array): number {
  const body = asBuffer(bytes);
  let count = 0;
  for (const unit of MASK_UNITS) {
    const run = unit.repeat(MASKED.length / unit.length);
    for (let at = body.indexOf(run); at >= 0; at = body.indexOf(run, at)) {
      count++;
      while (body.toString('latin1', at, at + unit.length) === unit) at += unit.length;
    }
  }
  return count;
}
