import { z } from 'zod';
import { aboutAgent, epochTime } from '../read-manifest';

// Browsers and proxies each leave out or null different members, so only what is needed is demanded.
const text = z.string().nullish();
const milliseconds = z.coerce.number().catch(0);
const headers = z
  .array(z.object({ name: z.string(), value: z.coerce.string() }))
  .nullish()
  .transform((pairs) => (pairs ?? []).filter(({ name }) => !name.startsWith(':')))
  .transform((pairs) => pairs.map(({ name, value }): [string, string] => [name, value]));
const body = z.object({ mimeType: text, text, encoding: text, _encoding: text }).nullish();

export const harEntry = z.object({
  pageref: text,
  startedDateTime: epochTime,
  time: milliseconds,
  timings: z.object({ receive: milliseconds }).nullish(),
  serverIPAddress: text,
  request: z.object({ method: z.string(), url: z.string(), headers, postData: body }),
  response: z
    .object({
      status: z.coerce.number().nullish(),
      headers,
      content: body,
      _error: text.catch(undefined),
      /** Playwright's name for `_error`. */
      _failureText: text.catch(undefined),
    })
    .nullish(),
  /** Chrome gives the events of a stream here, and no body. */
  _eventSourceMessages: z.array(z.object({ time: milliseconds, data: z.string() })).nullish(),
  /** Ours: each frame as a trace has it, with its place in the recording and the size of its share of the body. */
  _frames: z.array(z.looseObject({ position: z.number(), size: z.int().nonnegative() })).optional(),
});
export type HarEntry = z.infer<typeof harEntry>;

export const harLog = z.object({
  creator: z.object({ name: text, version: text }).nullish(),
  pages: z.array(z.object({ id: text, _recording: aboutAgent.extend({ startedAt: epochTime }).optional() })).nullish(),
  entries: z.array(z.unknown()),
});
