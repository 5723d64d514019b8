import { brotliDecompressSync, unzipSync, zstdDecompressSync } from 'node:zlib';
import { MAX_EVENT_BYTES } from '../../shared/limits';
import { headerValue, type Header } from '../../shared/protocol/wire';
import { GrpcMessages } from './grpc-messages';
import type { Visit } from './visit';

const UNPACKERS = new Map([
  ['br', brotliDecompressSync],
  ['zstd', zstdDecompressSync],
]);

/** Bytes that do not decompress are returned as they came, and the fold reports them as unreadable. */
export function decompressed(bytes: Uint8Array, encoding: string): Uint8Array {
  const unpack = UNPACKERS.get(encoding.trim().toLowerCase()) ?? unzipSync;
  try {
    return unpack(bytes, { maxOutputLength: MAX_EVENT_BYTES });
  } catch {
    return bytes;
  }
}

/** A whole body as it is recorded: decompressed and, for gRPC, as one bare message. */
export function plainBody(body: Uint8Array, headers: readonly Header[], grpc: boolean): Uint8Array {
  const encoding = headerValue(headers, 'content-encoding');
  if (!grpc) return encoding ? decompressed(body, encoding) : body;
  let first: Uint8Array | undefined;
  new GrpcMessages((message, compressed) => (first ??= compressed ? decompressed(message, 'gzip') : message)).feed(
    body,
  );
  return first ?? body;
}

export interface RequestBody {
  /** Resolves when the body has ended, or never will. */
  ended: Promise<void>;
  overLimit(): boolean;
  /** All that has come so far. Nothing is kept after this. */
  take(): Uint8Array;
}

/** Keeps a copy of a request's body while it flows. */
export function watchBody({ body, headers, grpc, hungUp }: Visit): RequestBody {
  const pieces: Buffer[] = [];
  let size = 0;
  const keep = (piece: Buffer): void => void ((size += piece.length) <= MAX_EVENT_BYTES && pieces.push(piece));
  body.on('data', keep);
  return {
    ended: new Promise((resolve) => {
      body.once('end', resolve);
      hungUp.addEventListener('abort', () => resolve());
    }),
    overLimit: () => size > MAX_EVENT_BYTES,
    take() {
      body.off('data', keep);
      return plainBody(Buffer.concat(pieces.splice(0)), headers, grpc);
    },
  };
}
