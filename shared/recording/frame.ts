import type { Binding, Header, Operation, Version } from '../protocol/wire';

/** Why an exchange took place. The first four carry A2A calls. */
export const SOURCES = ['call', 'stream', 'poll', 'push', 'card', 'auth', 'download'] as const;
export type Source = (typeof SOURCES)[number];

export interface RequestHead {
  source: Source;
  method: string;
  url: string;
  headers: Header[];
  /** What the sender meant to speak. Where absent, the fold recognises it from the request itself. */
  binding?: Binding;
  version?: Version;
  operation?: Operation;
  tenant?: string;
  /** JSON pointer to the card field that gave the URL. */
  cardPointer?: string;
  /** Why an earlier exchange was tried again, such as a redirect or the other subscribe verb. */
  retry?: string;
  /** Someone else's client sent it through a tap. */
  tapped?: boolean;
  /** The user edited the bytes by hand. */
  edited?: boolean;
  /** The id of the receiver's config that this call registers. */
  registers?: string;
  push?: PushVerdict;
}

/** The receiver's check of one delivery, made on the unmasked request. */
export interface PushVerdict {
  configId: string;
  authorization: CredentialCheck;
  token: CredentialCheck;
  /** Only an accepted delivery may change a task. */
  accepted: boolean;
  /** Why a body was not read whole. */
  problem?: string;
}
export type CredentialCheck = 'match' | 'mismatch' | 'missing';

export interface ResponseHead {
  status: number;
  headers: Header[];
  remoteAddress?: string;
  tls?: TlsDetails;
}

export interface TlsDetails {
  protocol: string;
  cipher: string;
  subject: string;
  issuer: string;
  altNames: string;
  validFrom: string;
  validTo: string;
  fingerprint: string;
  /** Why the chain did not validate, when checking was switched off. */
  problem?: string;
}

/** A failure below the protocol. `message` is a plain sentence that names the cause. */
export interface TransportFailure {
  name: string;
  message: string;
  /** The system's or library's own code, such as `ECONNREFUSED`. */
  code?: string;
}

interface FrameOf<Kind, Meta> {
  kind: Kind;
  /** Numbered from 0 within a recording. */
  exchange: number;
  /** Milliseconds since the recording began, on a monotonic clock. */
  time: number;
  meta: Meta;
  bytes: Uint8Array;
}

/**
 * One thing that crossed the wire. Its sequence number is its position in the recording. An exchange is a `request`,
 * then `head`, body and `trailers` as far as they came, and ends with `error` or `close`.
 */
export type Frame =
  | FrameOf<'request', RequestHead>
  | FrameOf<'head', ResponseHead>
  // A piece of an HTTP body, decompressed.
  | FrameOf<'chunk', undefined>
  // One gRPC message, without its five-byte prefix.
  | FrameOf<'message', undefined>
  // For gRPC these hold grpc-status, grpc-message (percent-encoded) and grpc-status-details-bin (base64).
  | FrameOf<'trailers', { headers: Header[] }>
  | FrameOf<'error', TransportFailure>
  | FrameOf<'close', { by: 'peer' | 'user' }>
  // After an exchange's end: its task is being followed, until a second `error` or `close`.
  | FrameOf<'follow', { by: 'poll' | 'push' }>;
