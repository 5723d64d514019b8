import { NO_BYTES } from '../../shared/bytes';
import { Fold } from '../../shared/fold/fold';
import { formatBytes } from '../../shared/format';
import { MAX_EVENT_BYTES } from '../../shared/limits';
import { OPERATION_INFO } from '../../shared/protocol/operations';
import { readRequest, type ReadRequest } from '../../shared/protocol/read-request';
import { headerValue, sendsMessage, type Header, type WireRequest } from '../../shared/protocol/wire';
import type { Frame, RequestHead, ResponseHead, TransportFailure } from '../../shared/recording/frame';
import { subjectOf } from '../../shared/relay/call-subject';
import type { TapRoute } from '../../shared/relay/tap-routes';
import type { ExchangeWriter } from '../recorder/exchange-writer';
import { GrpcMessages } from './grpc-messages';
import { decompressed } from './plain-body';
import { keysOf, type Group, type TapRecordings } from './tap-recordings';

/** How far one call may run ahead of the recorder. Forwarding never waits, so past this only its record ends. */
const MAX_BACKLOG = 512 * 2 ** 20;
/** A larger first reply is left to the recorder's thread. */
const MAX_PEEK = 8 * 2 ** 20;

/** The record of one exchange that passes through a tap. */
export class TapCopy {
  readonly call: ReadRequest | undefined;
  readonly exchange: ExchangeWriter;
  readonly group: Group;
  private messages: GrpcMessages | undefined;
  /** Reads the first reply here, as the client may use its ids before the recorder has. */
  private peek: Fold | undefined;
  private backlog = 0;

  constructor(
    private readonly recordings: TapRecordings,
    { body, ...request }: WireRequest,
    route: TapRoute,
    private readonly grpc: boolean,
  ) {
    const call = (this.call = route.isCard ? undefined : recognise({ ...request, body }, route, grpc));
    const { binding, version, operation, tenant } = call ?? {};
    const streams = operation && OPERATION_INFO[operation].streaming;
    const source = route.isCard ? 'card' : !call ? 'download' : streams ? 'stream' : 'call';
    const head: RequestHead = { ...request, source, binding, version, operation, tenant, tapped: true };
    const keys = call ? keysOf(subjectOf(call)) : [];
    // Requests about no task share a recording with their like.
    if (keys.length === 0 && !sendsMessage(operation)) keys.push(operation ?? source);
    this.group = recordings.groupFor(keys, call ? 'tap' : route.isCard ? 'card' : 'aside');
    this.group.bytes += body.length;
    this.exchange = this.group.writer.begin(head, body);
    if (!operation || !['payload', 'task'].includes(OPERATION_INFO[operation].returns)) return;

    this.peek = new Fold({ id: '', kind: 'tap', agent: '', agentName: '', startedAt: 0 }, () => {});
    this.look('request', head);
    this.exchange.onChunk = (bytes) => this.look('chunk', undefined, bytes);
    this.exchange.onProgress = ({ task }) => recordings.learn(keysOf({ taskId: task?.id }), this.group);
    void this.exchange.ended.then(() => this.look('close', { by: 'peer' }));
  }

  head(head: ResponseHead): void {
    this.exchange.head(head);
    this.look('head', head);
    if (!this.grpc || !headerValue(head.headers, 'content-type')?.startsWith('application/grpc')) return;
    this.messages = new GrpcMessages((bytes, compressed) => {
      const message = compressed ? decompressed(bytes, 'gzip') : bytes;
      this.exchange.message(message);
      this.look('message', undefined, message);
    });
  }

  chunk(bytes: Uint8Array): void {
    const { exchange, group, messages } = this;
    if (!exchange.isOpen) return;
    group.bytes += bytes.length;
    if (messages) messages.feed(bytes);
    else exchange.chunk(bytes);
    this.backlog = group.writer.congested ? this.backlog + bytes.length : 0;
    if (this.backlog > MAX_BACKLOG) this.giveUp(`The reply ran ${formatBytes(MAX_BACKLOG)} ahead of the recorder.`);
    if (messages && messages.pendingBytes > MAX_EVENT_BYTES) {
      this.giveUp(`A message is larger than the limit of ${formatBytes(MAX_EVENT_BYTES)}.`);
    }
  }

  end(trailers: Header[] | undefined, failure?: TransportFailure): void {
    if (trailers) this.exchange.trailers(trailers);
    if (failure) this.exchange.fail(failure);
    else if (this.messages?.pendingBytes) {
      this.exchange.fail({ name: 'ConnectionLostError', message: 'The reply ended in the middle of a gRPC message.' });
    } else this.exchange.close();
  }

  giveUp(reason: string): void {
    this.exchange.abort({ name: 'LimitError', message: `${reason} The tap forwarded the rest without recording it.` });
  }

  private look(kind: Frame['kind'], meta: Frame['meta'], bytes = NO_BYTES): void {
    const { peek } = this;
    if (!peek) return;
    const tooLarge = peek.bytes + bytes.length > MAX_PEEK;
    if (!tooLarge) peek.apply([{ kind, exchange: 0, time: 0, meta, bytes } as Frame]);
    if (!tooLarge && !peek.exchanges[0]?.replies) return;
    this.peek = undefined;
    this.recordings.learn(keysOf({ taskId: peek.task?.id, contextId: peek.contextId }), this.group);
  }
}

/** Whatever is posted to a JSON-RPC address counts as a call, so that a client's malformed request is checked too. */
function recognise(request: WireRequest, { endpoints }: TapRoute, grpc: boolean): ReadRequest | undefined {
  const tenant = endpoints.find((endpoint) => endpoint.tenant)?.tenant;
  const read = readRequest(request, { tenant }, () => {});
  const path = (url: string): string => new URL(url).pathname.replace(/\/$/, '');
  const isRpc = endpoints.some(({ binding, url }) => binding === 'jsonrpc' && path(url) === path(request.url));
  if (read || grpc || request.method !== 'POST' || !isRpc) return read;
  return readRequest(request, { binding: 'jsonrpc' }, () => {});
}
