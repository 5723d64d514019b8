import type { Content } from '../recording/views';
import { decodeBase64Head } from './base64-text';
import { formatOfName, formatOfType, type Format } from './formats';
import { parseMediaType } from './media-type';
import { isBinary, looksLikeMarkdown, markedCharset, sniffSignature, sniffText } from './sniff';
import { VIEWS } from './views';

export type Labels = Pick<Content, 'kind' | 'mediaType' | 'filename'>;

export interface Choice extends Format {
  /** The type of the bytes, as far as it is known. */
  essence?: string;
  charset: string;
  binary: boolean;
  /** A file, or text with indents or columns, which needs a fixed-width font. */
  aligned?: boolean;
  /** Nothing called the text Markdown, so marks that plain text also uses must stay as they are. */
  guessed?: boolean;
  /** Where the labels and the bytes disagree, in a sentence. */
  mismatch?: string;
  /** The bytes are base64 text themselves. The user may ask for a second decode. */
  base64?: boolean;
}

const DATA: Choice = { view: 'json', language: 'json', essence: 'application/json', charset: 'utf-8', binary: false };
const SAYS_NOTHING = new Set(['application/octet-stream', 'binary/octet-stream', 'application/unknown']);

/** Picks a viewer from the media type, the file name and the first bytes. Bytes outrank labels. */
export async function chooseView(labels: Labels, head: Uint8Array): Promise<Choice> {
  if (labels.kind === 'data') return DATA;
  const type = parseMediaType(labels.mediaType);
  const declared = type && !SAYS_NOTHING.has(type.essence) ? type.essence : undefined;
  // A text part is a JSON or protobuf string, whatever charset its label names.
  const named = labels.kind === 'text' ? 'utf-8' : (markedCharset(head) ?? type?.charset ?? 'utf-8');
  const charset = isValid(new Uint8Array(), named) ? named : 'utf-8';
  const text = new TextDecoder(charset).decode(head, { stream: true });
  const binary = labels.kind !== 'text' && (isBinary(text) || text.startsWith('%PDF-'));
  const choice = binary ? await chooseForBytes(labels, declared, head) : await chooseForText(labels, declared, text);
  const unknown = charset === named ? undefined : `The charset “${named}” is unknown, so this is read as UTF-8.`;
  const garbled = !binary && labels.kind !== 'text' && text.includes('\ufffd') && !isValid(head, charset);
  const remark = garbled
    ? `Some bytes are not ${charset.toUpperCase()} and show as \ufffd. The media type should name their charset.`
    : undefined;
  const aligned = labels.kind !== 'text' || Boolean(labels.filename) || /\t| {3}|^ {2}/m.test(text);
  return { ...choice, charset, binary, aligned, mismatch: choice.mismatch ?? unknown ?? remark };
}

type Verdict = Omit<Choice, 'charset' | 'binary'>;

async function chooseForBytes(labels: Labels, declared: string | undefined, head: Uint8Array): Promise<Verdict> {
  const labelled = declared ? formatOfType(declared) : formatOfName(labels.filename ?? '');
  const found = parseMediaType(await sniffSignature(head))?.essence;
  if (!found) {
    if (labelled && VIEWS[labelled.view].binary) return { ...labelled, essence: declared };
    return { view: 'hex', essence: declared, mismatch: labelled && disagreement(declared, 'not text') };
  }
  const format = formatOfType(found) ?? { view: 'hex' };
  // One container, such as WebM or MP4, holds either sound or film.
  if (labelled && isPlayable(labelled) && isPlayable(format)) return { ...labelled, essence: found };
  const agrees = format.view === 'image' ? declared === found : format.view === (labelled?.view ?? 'hex');
  return { ...format, essence: found, mismatch: agrees ? undefined : disagreement(declared, found) };
}

async function chooseForText(labels: Labels, declared: string | undefined, text: string): Promise<Verdict> {
  const byType = declared ? formatOfType(declared) : undefined;
  const labelled = byType && byType.view !== 'text' ? byType : (formatOfName(labels.filename ?? '') ?? byType);
  const found = sniffText(text);
  const sniffed = found ? formatOfType(found) : undefined;
  const expectsBytes = labelled !== undefined && VIEWS[labelled.view].binary === true;
  const base64 = (labels.kind !== 'text' || expectsBytes) && (await hidesFile(text, expectsBytes));

  if (base64) return { view: 'text', essence: declared, base64 };
  if (labelled && !contradicts(labelled, sniffed, text)) return { ...labelled, essence: declared ?? found };
  const mismatch = labelled && labelled.view !== 'text' ? disagreement(declared, found ?? 'text') : undefined;
  if (sniffed) return { ...sniffed, essence: found, mismatch };
  if (!declared && looksLikeMarkdown(text)) return { view: 'markdown', language: 'markdown', guessed: true };
  return { view: 'text', essence: declared, mismatch };
}

function contradicts(labelled: Format, sniffed: Format | undefined, text: string): boolean {
  if (sniffed?.view === labelled.view) return false;
  if (VIEWS[labelled.view].binary) return text.length >= 8;
  if (!sniffed) return false;
  if (labelled.view === 'text') return sniffed.view === 'json' || sniffed.view === 'jsonl' || sniffed.view === 'pdf';
  // Markdown, YAML and source code may begin with anything, and one line of JSON is JSON Lines.
  if (!['json', 'csv', 'tsv', 'html'].includes(labelled.view)) return sniffed.view === 'pdf';
  return !(labelled.view === 'html' && sniffed.language === 'xml');
}

async function hidesFile(text: string, expectsBytes: boolean): Promise<boolean> {
  const decoded = decodeBase64Head(text);
  if (!decoded) return false;
  const inner = new TextDecoder().decode(decoded, { stream: true });
  if (expectsBytes || !(isBinary(inner) || inner.includes('\ufffd'))) return true;
  return (await sniffSignature(decoded)) !== undefined;
}

function disagreement(declared: string | undefined, found: string): string | undefined {
  return declared && `Labelled ${declared}, but the content is ${found}.`;
}

function isPlayable({ view }: Format): boolean {
  return view === 'audio' || view === 'video';
}

function isValid(head: Uint8Array, charset: string): boolean {
  try {
    new TextDecoder(charset, { fatal: true }).decode(head, { stream: true });
    return true;
  } catch {
    return false;
  }
}
