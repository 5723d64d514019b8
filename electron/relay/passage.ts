import { toText } from '../../shared/bytes';
import { formatBytes } from '../../shared/format';
import { httpUrl } from '../../shared/hosts';
import { MAX_EVENT_BYTES } from '../../shared/limits';
import type { Header } from '../../shared/protocol/wire';
import type { ResponseHead, TransportFailure } from '../../shared/recording/frame';
import { rewriteCardReply } from '../../shared/relay/rewrite-card-reply';
import type { TapRoute, TapRoutes } from '../../shared/relay/tap-routes';
import type { ChunkSink } from '../transports/response-sink';
import { grpcFrame } from './grpc-messages';
import { resetCodeOf } from './grpc-upstream';
import { plainBody, watchBody, type RequestBody } from './plain-body';
import { refuse, UNCACHED } from './stand-in';
import { TapCopy } from './tap-copy';
import type { TapRecordings } from './tap-recordings';
import { without, type Visit } from './visit';

/** A reply this large is no card, and is passed on as it is. */
const MAX_CARD_BYTES = 16 * 2 ** 20;
const STALE_AFTER_REWRITE = /^(?:content-(?:length|encoding|digest)|etag|last-modified|cache-control|expires)$/i;

/** One exchange through a tap. Each piece of the response goes to the client first, and then into the record. */
export class Passage implements ChunkSink {
  private readonly ending = Promise.withResolvers<TapCopy>();
  readonly ended = this.ending.promise;
  private readonly aborter = new AbortController();
  private readonly body: RequestBody;
  private begun: TapCopy | undefined;
  private finished = false;
  private lastTrailers: Header[] | undefined;
  /** A card is held until it is whole. */
  private card: { head: ResponseHead; pieces: Uint8Array[]; size: number } | undefined;

  constructor(
    private readonly tap: { routes: TapRoutes; recordings: TapRecordings },
    private readonly visit: Visit,
    private readonly origin: string,
    private readonly route: TapRoute,
    private readonly headers: Header[],
  ) {
    this.body = watchBody(visit);
    // The request is on its way to the agent before it is read.
    void this.body.ended.then(() => setImmediate(() => this.copy));
    visit.hungUp.addEventListener('abort', () => this.hangUp());
  }

  get signal(): AbortSignal {
    return this.aborter.signal;
  }

  hangUp(): void {
    if (this.finished) return;
    this.aborter.abort();
    this.copy.exchange.abort();
    this.ending.resolve(this.copy);
  }

  head(head: ResponseHead): void {
    const { copy, route, visit } = this;
    const holdsCard = route.isCard || copy.call?.operation === 'GetExtendedAgentCard';
    if (holdsCard && head.status === 200 && visit.method !== 'HEAD') this.card = { head, pieces: [], size: 0 };
    else
      visit.head(
        head.status,
        head.headers.map((header) => this.withinTap(header)),
      );
    copy.head(head);
  }

  chunk(bytes: Uint8Array): boolean {
    const { card, visit } = this;
    const flowing = card ? true : visit.write(bytes);
    card?.pieces.push(bytes);
    if (card && (card.size += bytes.length) > MAX_CARD_BYTES) this.release();
    this.copy.chunk(bytes);
    return flowing;
  }

  drained(): Promise<void> {
    return this.visit.drained();
  }

  trailers(headers: Header[]): void {
    this.lastTrailers = headers;
  }

  close(): void {
    this.release(true);
    this.visit.body.unpipe().resume();
    this.visit.end(this.lastTrailers);
    this.finish();
  }

  fail(failure: TransportFailure): void {
    const { visit } = this;
    this.release();
    visit.body.unpipe().resume();
    const breakOff = (): void => {
      if (visit.begun() || failure.name === 'ConnectionLostError') visit.cut(resetCodeOf(failure));
      else refuse(visit, 502, `the tap could not reach the agent. ${failure.message}`);
      this.finish(failure);
    };
    // A refused connection can be quicker than the client's request, which is still wanted for the record.
    if (this.begun) breakOff();
    else void this.body.ended.then(breakOff);
  }

  /** Begins the record when the request has ended, or sooner if the agent answers sooner. */
  private get copy(): TapCopy {
    if (this.begun) return this.begun;
    const { visit, route, headers, body } = this;
    const request = { method: visit.method, url: route.url, headers, body: body.take() };
    this.begun = new TapCopy(this.tap.recordings, request, route, visit.grpc);
    if (body.overLimit()) this.begun.giveUp(`The request is larger than the limit of ${formatBytes(MAX_EVENT_BYTES)}.`);
    return this.begun;
  }

  private finish(failure?: TransportFailure): void {
    this.finished = true;
    this.copy.end(this.lastTrailers, failure);
    this.ending.resolve(this.copy);
  }

  /** A redirect within the agent would lead the client around the tap. */
  private withinTap([name, value]: Header): Header {
    const target = name.toLowerCase() === 'location' ? httpUrl(value, this.route.url) : undefined;
    const { routes } = this.tap;
    const moved = target && routes.atTap(target.href, this.origin);
    return [name, moved && routes.route(new URL(moved), false) ? moved : value];
  }

  private release(whole = false): void {
    if (!this.card) return;
    const { visit, tap, route } = this;
    const { head, pieces } = this.card;
    this.card = undefined;
    const sent = Buffer.concat(pieces);
    const plain = plainBody(sent, head.headers, visit.grpc);
    const rewritten = whole
      ? rewriteCardReply(plain, this.copy.call, (card) => tap.routes.rewrite(card, this.origin))
      : plain;
    if (rewritten === plain) {
      visit.head(head.status, head.headers);
      return void visit.write(sent);
    }
    if (route.isCard) tap.recordings.card = toText(plain);
    visit.head(head.status, [...without(head.headers, STALE_AFTER_REWRITE), ...(visit.grpc ? [] : [UNCACHED])]);
    visit.write(visit.grpc ? grpcFrame(rewritten) : rewritten);
  }
}
