import { quoted } from '../format';
import type { Report } from '../rules/finding';
import type { Message, Part, StreamResponse } from './model';
import { essenceOf, type CallError } from './wire';

const BASE64_TEXT = /^[A-Za-z0-9+/]+={0,2}$/;
const TEXTUAL = /^text\/|json|xml|pem|pkcs|base64/;
// Enough digits that real binary content is all but certain to have a byte outside the base64 alphabet.
const SAMPLE_LENGTH = 128;

/** Visits the parts that the agent wrote as its answer. */
function forEachPart(
  { task, message, artifactUpdate }: StreamResponse,
  root: string,
  visit: (part: Part, pointer: () => string) => void,
): void {
  const visitAll = (parts: Part[] | undefined, at: string): void =>
    parts?.forEach((part, index) => visit(part, () => `${root}${at}/parts/${index}`));
  visitAll(message?.parts, '');
  visitAll(artifactUpdate?.artifact?.parts, '/artifact');
  task?.artifacts?.forEach((artifact, index) => visitAll(artifact.parts, `/artifacts/${index}`));
}

export function checkOutputModes(payload: StreamResponse, root: string, accepted: string[], report: Report): void {
  const modes = accepted.map(essenceOf);
  // "text" is no media type, but cards and clients write it for text/*.
  const covers = (type: string) => (mode: string) =>
    mode === type || mode === '*/*' || type.startsWith(`${mode.replace(/\/\*$/, '')}/`);
  forEachPart(payload, root, ({ mediaType }, pointer) => {
    if (!mediaType || modes.some(covers(essenceOf(mediaType)))) return;
    report(
      'part/unaccepted-output',
      `A part is ${quoted(mediaType)}, which acceptedOutputModes leaves out.`,
      pointer(),
    );
  });
}

/** Whether the bytes behind some base64 are base64 text themselves, as far as their start shows. */
export function isBase64Text(raw: string): boolean {
  const sample = raw.slice(0, SAMPLE_LENGTH);
  return sample.length % 4 === 0 && BASE64_TEXT.test(sample) && BASE64_TEXT.test(atob(sample));
}

/** Points out file bytes that look encoded twice. They are left as they came, because only the user can be sure. */
export function checkDoubleEncoding(payload: StreamResponse, root: string, report: Report): void {
  forEachPart(payload, root, ({ raw, mediaType }, pointer) => {
    if (!raw || raw.length < 32 || !mediaType || TEXTUAL.test(essenceOf(mediaType))) return;
    if (!isBase64Text(raw)) return;
    report('part/double-base64', `The bytes of a ${quoted(mediaType)} file are themselves base64 text.`, pointer());
  });
}

/** Some 0.3 servers decode a file's bytes as base64 text, and drop the file when they are not. */
export function checkFilesArrived(sent: Message, { task }: StreamResponse, root: string, report: Report): void {
  const index = task?.history?.findIndex(({ messageId }) => messageId === sent.messageId) ?? -1;
  const kept = task?.history?.[index]?.parts;
  const lost =
    kept?.findIndex(
      (part, at) =>
        sent.parts?.[at]?.raw &&
        !part.raw &&
        part.url === undefined &&
        part.text === undefined &&
        part.data === undefined,
    ) ?? -1;
  if (lost < 0) return;
  report(
    'part/file-bytes-lost',
    "The task's history shows that a file arrived without its bytes.",
    `${root}/history/${index}/content/${lost}`,
  );
}

export function checkFilesRefused(sent: Message, error: CallError, report: Report): void {
  if (!sent.parts?.some(({ raw }) => raw) || !/base64|codec can't decode/i.test(error.message)) return;
  report('part/file-bytes-lost', "The agent tried to decode a file's own bytes as text, and refused it.");
}
