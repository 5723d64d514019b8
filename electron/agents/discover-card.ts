import type { AuthConfig } from '../../shared/auth/auth-config';
import { toText } from '../../shared/bytes';
import { cardCandidates, LEGACY_CARD_PATH } from '../../shared/card/address';
import type { Served } from '../../shared/card/card-report';
import { forbidsReuse, freshnessOf } from '../../shared/card/freshness';
import { decodeDocument, MAX_DOCUMENT_BYTES } from '../../shared/card/parse-document';
import { excerpt } from '../../shared/format';
import { httpUrl } from '../../shared/hosts';
import { headerValue, mergeHeaders, type Header } from '../../shared/protocol/wire';
import { messageOf, UserError } from '../../shared/user-error';
import type { Core } from '../engine/core';
import type { RecordingWriter } from '../recorder/recording-writer';
import { fetchRecorded } from '../transports/fetch-recorded';
import { cardJobs, type HeldCard } from './card-store';
import { withoutCredentials } from './locate-agent';

export interface FetchOptions {
  headers?: Header[];
  auth?: AuthConfig;
  allowOrigins?: string[];
  signal?: AbortSignal;
  /** Asks without validators, and tells caches on the way to do the same. */
  force?: boolean;
}

export interface Discovered {
  /** A card or a catalogue. */
  text: string;
  served: Served;
  askedUrl: string;
}

type Reply = Awaited<ReturnType<typeof fetchRecorded>>;

/** Why one URL gave no card. The miss with the highest rank is the one that the user hears of. */
interface Miss {
  rank: number;
  message: string;
  code?: string;
  status: number;
}

/** A GET with the agent's credentials, as a 1.0 client unless `headers` says otherwise. */
export async function askAgent(
  core: Core,
  writer: RecordingWriter,
  address: string,
  url: string,
  options: FetchOptions,
  own: Header[] = [],
): Promise<Reply> {
  const { headers: customHeaders = [], auth, allowOrigins, signal } = options;
  const usual: Header[] = [['Accept', 'application/json'], ['A2A-Version', '1.0'], ...own];
  const { request, connection } = await core.access.prepare({
    agent: address,
    request: { method: 'GET', url, headers: mergeHeaders(usual, customHeaders), body: new Uint8Array() },
    auth,
    allowOrigins,
    customHeaders,
    writer,
    signal,
  });
  const reply = await fetchRecorded(writer, { source: 'card', request, connection, signal, limit: MAX_DOCUMENT_BYTES });
  // The URL is shown and stored, and sign-in may have put a key in it under any name.
  const final = new URL(reply.url);
  for (const name of new URL(request.url).searchParams.keys()) {
    if (!new URL(url).searchParams.has(name)) final.searchParams.delete(name);
  }
  return { ...reply, url: final.href };
}

/** Tries each place where the card behind `url` may be (§8.2), and says in one sentence why none had it. */
export async function discoverCard(
  core: Core,
  writer: RecordingWriter,
  { address, url }: { address: string; url: string },
  held: HeldCard | undefined,
  options: FetchOptions,
): Promise<Discovered> {
  const misses: Miss[] = [];
  for (const candidate of cardCandidates(url)) {
    const askedUrl = withoutCredentials(candidate.url);
    const reusable = held?.askedUrl === askedUrl && !held.masked && !forbidsReuse(held.served);
    const known = reusable && !options.force ? held.served : undefined;
    const conditions = options.force ? [['Cache-Control', 'no-cache'] as Header] : validatorsOf(known);
    let reply: Reply;
    try {
      reply = await askAgent(core, writer, address, candidate.url, options, conditions);
    } catch (error) {
      if (misses.length === 0 || options.signal?.aborted) throw error;
      break;
    }
    const confirmed = reply.status === 304 && known;
    const read = confirmed ? held!.text : await readReply(core, reply, askedUrl, candidate.role === 'direct');
    if (typeof read !== 'string') {
      misses.push(candidate.role === 'origin' ? { ...read, rank: 0 } : read);
    } else if (candidate.role !== 'origin' || (await describes(core, read, url))) {
      const legacyPath = candidate.role !== 'direct' && new URL(askedUrl).pathname.endsWith(LEGACY_CARD_PATH);
      return {
        text: read,
        askedUrl,
        served: { ...servedBy(reply, confirmed || undefined), legacyPath, recordingId: writer.id },
      };
    }
  }
  const { message, code = 'no-card', status } = misses.reduce((best, miss) => (miss.rank > best.rank ? miss : best));
  throw new UserError(message, code, { address, status: String(status), recordingId: writer.id });
}

function validatorsOf(served: Served | undefined): Header[] {
  if (served?.etag) return [['If-None-Match', served.etag]];
  return served?.lastModified ? [['If-Modified-Since', served.lastModified]] : [];
}

/** A 304 need not repeat the headers of the reply that it confirms. */
function servedBy({ url, status, headers }: Reply, confirmed?: Served): Omit<Served, 'recordingId'> {
  const cacheControl = headerValue(headers, 'cache-control') ?? confirmed?.cacheControl;
  return {
    url: withoutCredentials(url),
    status,
    at: Date.now(),
    freshFor: freshnessOf(mergeHeaders(headers, [['cache-control', cacheControl ?? '']])),
    cacheControl,
    etag: headerValue(headers, 'etag') ?? confirmed?.etag,
    lastModified: headerValue(headers, 'last-modified') ?? confirmed?.lastModified,
    vary: headerValue(headers, 'vary') ?? confirmed?.vary,
  };
}

export async function readReply(
  core: Core,
  { status, body, url: finalUrl }: Reply,
  url: string,
  isDirect: boolean,
): Promise<string | Miss> {
  // A base URL is only a guess at where the card is, so what it answers counts for less.
  const miss = (rank: number, message: string, code?: string): Miss => ({
    rank: isDirect ? Math.min(rank, 1) : rank,
    message,
    code,
    status,
  });
  if (status === 401 || status === 403) {
    const why = status === 401 ? 'needs credentials (401 Unauthorized)' : 'is forbidden to this client (403 Forbidden)';
    return miss(5, `The card at ${url} ${why}. Sign in, or give a header that the agent accepts.`, 'unauthorized');
  }
  if (status === 404)
    return miss(1, `There is no agent card at ${url}: the server answered 404 Not Found. Check the port and the path.`);
  if (status < 200 || status > 299) {
    const said = excerpt(toText(body.subarray(0, 400)), 120);
    const quote = said && !said.startsWith('<') ? `: ${said}` : '';
    return miss(status >= 500 ? 3 : 2, `${url} answered with status ${status} instead of an agent card${quote}.`);
  }
  const final = withoutCredentials(finalUrl);
  const what = `The reply from ${url}${final === url ? '' : `, after a redirect to ${final.split('?', 1)[0]},`}`;
  try {
    const text = decodeDocument(body, what);
    const kind = await cardJobs(core).kindOf(text, what);
    if (kind === 'card' || kind === 'catalogue') return text;
    return miss(2, `${what} is JSON but not an agent card: ${excerpt(text, 120)}`);
  } catch (error) {
    return miss(4, messageOf(error));
  }
}

/** The card at the origin may be another agent's. It stands for a longer URL only if it lists that URL. */
async function describes(core: Core, cardText: string, url: string): Promise<boolean> {
  const typed = `${new URL(url).pathname}/`;
  return (await cardJobs(core).head(cardText)).supportedInterfaces.some((entry) => {
    const listed = httpUrl(entry.url, url)?.pathname.replace(/\/?$/, '/');
    return listed !== undefined && listed !== '/' && (listed.startsWith(typed) || typed.startsWith(listed));
  });
}
