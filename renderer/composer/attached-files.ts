import type { CallRequest } from '../../shared/api/calls';
import { formatBytes } from '../../shared/format';
import type { JsonObject } from '../../shared/json/json';
import { UserError } from '../../shared/user-error';
import { host } from '../host/host';
import { attempt } from '../ui';
import { detachFiles, fileSize, fileTokensIn, INLINE_LENGTH, inlineFiles, newFileToken } from './draft/file-tokens';

const LARGEST_FILE = 100_000_000;
/** Files are stored in slices, since one message of this length is all that the window can pass on unnoticed. */
const SLICE = 2 ** 21;
const INDEX_KEY = 'attached-files';

/** Base64 by token. Each is written to storage once, apart from the draft that names it. */
const held = new Map<string, string>();
let stored: Promise<string[]> = Promise.resolve([]);

function changeIndex(change: (tokens: string[]) => Promise<string[]>): Promise<void> {
  const before = stored;
  const after = before.then(change).then(async (tokens) => {
    await host.engine.state.set({ key: INDEX_KEY, value: tokens.join(' ') });
    return tokens;
  });
  stored = after.catch(() => before);
  return attempt(() => after);
}

function keepFile(base64: string): string {
  const token = newFileToken(base64);
  held.set(token, base64);
  void changeIndex(async (tokens) => [...tokens, token]).then(() => attempt(() => writeSlices(token, base64)));
  return token;
}

function sliceKeys(token: string): string[] {
  const count = Math.ceil((fileSize(token) * 4) / 3 / SLICE) + 1;
  return Array.from({ length: count }, (_, index) => `${token}/${index}`);
}

async function writeSlices(token: string, base64: string): Promise<void> {
  for (const [index, key] of sliceKeys(token).entries()) {
    await host.engine.state.set({ key, value: base64.slice(index * SLICE, (index + 1) * SLICE) });
  }
}

async function readSlices(token: string): Promise<string> {
  const slices = await Promise.all(sliceKeys(token).map((key) => host.engine.state.get({ key })));
  const base64 = slices.join('');
  // A crash may have cut the writing short, and with no keychain a secret in the file is stored as a mask.
  if (fileSize(base64) === fileSize(token) && !base64.includes('*')) return base64;
  throw new UserError('An attached file is no longer stored. Remove its part and attach it again.');
}

/** Run at launch, when no closed tab or undo can bring a file back. */
export function dropUnusedFiles(isUsed: (token: string) => boolean): Promise<void> {
  return changeIndex(async () => {
    const tokens = (await host.engine.state.get({ key: INDEX_KEY }))?.split(' ').filter(Boolean) ?? [];
    for (const token of tokens) if (!isUsed(token)) await writeSlices(token, '');
    return tokens.filter(isUsed);
  });
}

export async function filePart(file: File): Promise<JsonObject> {
  if (file.size > LARGEST_FILE) {
    const limit = formatBytes(LARGEST_FILE);
    throw new UserError(`${file.name} is larger than ${limit}, the most that can be attached. Send its URL instead.`);
  }
  const base64 = (await file.bytes()).toBase64();
  return {
    raw: base64.length > INLINE_LENGTH ? keepFile(base64) : base64,
    filename: file.name,
    mediaType: file.type || 'application/octet-stream',
  };
}

type Bodies = Pick<CallRequest, 'params' | 'wire'>;

function rewriteBodies<T extends Bodies>(request: T, rewrite: (json: string) => string): T {
  const { params, wire } = request;
  return { ...request, params: rewrite(params), wire: wire && { ...wire, body: rewrite(wire.body) } };
}

export function withFilesDetached<T extends Bodies>(request: T): T {
  return rewriteBodies(request, (json) => detachFiles(json, keepFile));
}

/** Puts the bytes of large files back, for sending, copying or saving. */
export async function withFilesInlined<T extends Bodies>(request: T): Promise<T> {
  for (const token of fileTokensIn(request.params + (request.wire?.body ?? ''))) {
    if (!held.has(token)) held.set(token, await readSlices(token));
  }
  return rewriteBodies(request, (json) => inlineFiles(json, (token) => held.get(token)!));
}
