import { z } from 'zod';
import { BINDINGS, OPERATIONS, VERSIONS } from '../protocol/wire';
import { SOURCES, type Frame, type RequestHead } from '../recording/frame';
import { checked, damaged } from './refusals';

/** A hundred years, which keeps every time within the range of a date. */
const LATEST_TIME = 3.2e12;

const text = z.string();
const headers = z.array(z.tuple([text, text]));
const credential = z.enum(['match', 'mismatch', 'missing']);

// The type makes this list follow RequestHead, so that no member is lost on the way in.
const requestHead: { [Name in keyof RequestHead]-?: z.ZodType<RequestHead[Name]> } = {
  source: z.enum(SOURCES),
  method: text,
  url: text,
  headers,
  binding: z.enum(BINDINGS).optional(),
  version: z.enum(VERSIONS).optional(),
  operation: z.enum(OPERATIONS).optional(),
  tenant: text.optional(),
  cardPointer: text.optional(),
  retry: text.optional(),
  tapped: z.boolean().optional(),
  edited: z.boolean().optional(),
  registers: text.optional(),
  push: z
    .object({
      configId: text,
      authorization: credential,
      token: credential,
      accepted: z.boolean(),
      problem: text.optional(),
    })
    .optional(),
};

const tls = z.object({
  protocol: text,
  cipher: text,
  subject: text,
  issuer: text,
  altNames: text,
  validFrom: text,
  validTo: text,
  fingerprint: text,
  problem: text.optional(),
});

const METAS: Record<Frame['kind'], z.ZodType<Frame['meta']> | undefined> = {
  request: z.object(requestHead as Required<typeof requestHead>) as z.ZodType<RequestHead>,
  head: z.object({ status: z.int().min(0).max(999), headers, remoteAddress: text.optional(), tls: tls.optional() }),
  chunk: undefined,
  message: undefined,
  trailers: z.object({ headers }),
  error: z.object({ name: text, message: text, code: text.optional() }),
  close: z.object({ by: z.enum(['peer', 'user']) }),
  follow: z.object({ by: z.enum(['poll', 'push']) }),
};

/** A frame as a file gives it, with its meta among its own members. */
export type UncheckedFrame = Record<string, unknown>;

/** Turns what a file says into frames that the fold can rely on. One checker serves one recording. */
export class FrameChecker {
  private exchanges = 0;

  check(frame: UncheckedFrame, bytes: Uint8Array, where: () => string): Frame {
    const { kind, exchange, time } = frame;
    if (typeof kind !== 'string' || !Object.hasOwn(METAS, kind)) throw damaged(where(), 'the kind of frame is unknown');
    if (typeof time !== 'number' || !(time >= 0 && time <= LATEST_TIME)) {
      throw damaged(where(), 'the time is not a number of milliseconds from the start');
    }
    if (kind === 'request') {
      if (exchange !== this.exchanges) throw damaged(where(), `the request should begin exchange ${this.exchanges}`);
      this.exchanges++;
    } else if (
      typeof exchange !== 'number' ||
      !Number.isInteger(exchange) ||
      exchange < 0 ||
      exchange >= this.exchanges
    ) {
      throw damaged(where(), 'the frame belongs to no earlier request');
    }
    const schema = METAS[kind as Frame['kind']];
    return { kind, exchange, time, meta: schema && checked(schema, frame, where()), bytes } as Frame;
  }
}
