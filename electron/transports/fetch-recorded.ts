import { concatBytes } from '../../shared/bytes';
import type { WireRequest } from '../../shared/protocol/wire';
import type { ResponseHead, Source } from '../../shared/recording/frame';
import { UserError } from '../../shared/user-error';
import type { RecordingWriter } from '../recorder/recording-writer';
import type { ConnectionOptions } from './connection-options';
import { sendRecorded, type RecordedSend } from './send-recorded';

export interface RecordedFetch {
  source: Source;
  request: WireRequest;
  connection?: ConnectionOptions;
  signal?: AbortSignal;
  /** The largest body that is taken, in bytes. */
  limit?: number;
  redirects?: RecordedSend['redirects'];
}

export interface Fetched extends ResponseHead {
  /** After any redirects. */
  url: string;
  /** Decompressed, and not masked. */
  body: Uint8Array;
  exchange: number;
}

const DEFAULT_LIMIT = 16 * 2 ** 20;

/**
 * Fetches a small document, such as a card or a token, and records the exchange. Any status is returned. A failure of
 * the transport is a UserError with the code `transport`, and the failure's name in `details.name`.
 */
export async function fetchRecorded(writer: RecordingWriter, fetch: RecordedFetch): Promise<Fetched> {
  const { source, request, connection = {}, signal, limit = DEFAULT_LIMIT, redirects } = fetch;
  let pieces: Uint8Array[] = [];
  const { exchange, url, response } = await sendRecorded(writer, {
    request,
    connection,
    signal,
    limit,
    redirects,
    about: { source },
    secretBody: true,
    onExchange(current) {
      pieces = [];
      current.onChunk = (bytes) => pieces.push(bytes);
    },
  });
  const { failure } = exchange;
  if (failure) throw new UserError(failure.message, 'transport', { name: failure.name });
  if (!response || exchange.signal.aborted) throw new UserError('The request was stopped.', 'stopped');
  return { ...response, url, body: concatBytes(pieces), exchange: exchange.index };
}
