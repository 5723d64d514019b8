import { concatBytes, toText } from '../bytes';
import { excerpt, formatBytes } from '../format';
import { MAX_EVENT_BYTES } from '../limits';
import { OPERATION_INFO } from '../protocol/operations';
import { createReplyReader, type Reply } from '../protocol/read-reply';
import { essenceOf, headerValue, type CallError } from '../protocol/wire';
import type { Report } from '../rules/finding';
import { EventStream } from './event-stream';
import type { Call, Exchange } from './exchange';

/** What a body turns out to hold. Offsets are bytes into the body. */
export interface BodyListener {
  /** `read` is called once the event exists, so that what it reports is tied to that event. */
  reply(exchange: Exchange, read: () => Reply, start: number, end: number): void;
  invalid(exchange: Exchange, problem: string, start: number, end: number, stray?: string): void;
  heartbeat(exchange: Exchange, start: number, end: number): void;
  error(exchange: Exchange, read: () => CallError | undefined): void;
}

const SSE_FIELDS = ['data', 'event', 'id', 'retry'];
const SSE_START = /^\s*(?:data|event|id|retry)?:/;

/** Cuts the response to one call into replies: SSE events, gRPC messages or a single body. */
export class BodyReader {
  private readonly replies: ReturnType<typeof createReplyReader>;
  private stream: EventStream | undefined;
  private pieces: Uint8Array[] = [];

  constructor(
    private readonly exchange: Exchange,
    private readonly call: Call,
    private readonly listener: BodyListener,
    private readonly report: Report,
  ) {
    this.replies = createReplyReader(call, report);
  }

  head(): void {
    const { exchange, call } = this;
    if (call.binding === 'grpc') exchange.streaming = !!call.operation && OPERATION_INFO[call.operation].streaming;
    else if (exchange.succeeded && this.mediaType === 'text/event-stream') this.startStream();
  }

  chunk(bytes: Uint8Array): void {
    const { exchange } = this;
    if (exchange.overLimit) return;
    // A stream under the wrong media type, or JSON under that of a stream, is still read.
    if (exchange.bodySize === bytes.length && exchange.succeeded) {
      const start = toText(bytes.subarray(0, 16));
      if (!this.stream && SSE_START.test(start)) this.startStream();
      else if (this.stream && start.startsWith('{')) this.stream = undefined;
    }
    if (this.stream) this.stream.feed(bytes);
    else this.pieces.push(bytes);

    const pending = this.stream?.pendingBytes ?? exchange.bodySize;
    if (pending > MAX_EVENT_BYTES) {
      exchange.overLimit = true;
      this.stream = undefined;
      this.pieces = [];
      const problem = `An event grew past the limit of ${formatBytes(MAX_EVENT_BYTES)} without ending.`;
      this.listener.invalid(exchange, problem, exchange.bodySize - pending, exchange.bodySize);
    }
  }

  message(bytes: Uint8Array): void {
    const end = this.exchange.bodySize;
    this.listener.reply(this.exchange, () => this.replies.read(bytes), end - bytes.length, end);
  }

  end(): void {
    const { exchange, listener } = this;
    const { response, trailers } = exchange;
    if (exchange.overLimit) return;
    if (this.call.binding === 'grpc' && trailers) {
      if (headerValue(trailers, 'grpc-status') !== '0')
        listener.error(exchange, () => this.replies.readGrpcStatus(trailers));
    } else if (this.stream) {
      this.settleStream(this.stream);
    } else if (response && !exchange.succeeded) {
      if (response.status < 400 && headerValue(response.headers, 'location')) return;
      const text = toText(concatBytes(this.pieces));
      listener.error(exchange, () => this.replies.readHttpFailure(response.status, response.headers, text));
    } else if (response && exchange.closedBy === 'peer' && this.call.binding !== 'grpc') {
      const bytes = concatBytes(this.pieces);
      listener.reply(exchange, () => this.replies.read(bytes), 0, exchange.bodySize);
    }
  }

  private get mediaType(): string {
    return essenceOf(headerValue(this.exchange.response?.headers ?? [], 'content-type'));
  }

  private startStream(): void {
    const { exchange, listener, replies } = this;
    exchange.streaming = true;
    this.stream = new EventStream({
      event: (data, start, end, garbled, stray) => {
        exchange.lastWords = undefined;
        const fault = framingFault(data, stray);
        if (fault) return listener.invalid(exchange, fault, start, end);
        const read = (): Reply => {
          if (garbled) this.report('data/invalid-encoding', 'The event is not valid UTF-8.');
          if (stray && isJson(data)) {
            const problem = `Text without "data:" stands beside this event, and clients skip it: ${quote(stray)}`;
            this.report('stream/bad-event', problem, '', 'warning');
          }
          const reply = replies.read(data);
          if (reply.problem) exchange.lastWords = quote(data);
          return reply;
        };
        listener.reply(exchange, read, start, end);
      },
      heartbeat: (start, end) => listener.heartbeat(exchange, start, end),
      stray: (text, start, end) =>
        this.readStray('A line of the stream does not start with "data:", so clients skip it', text, start, end),
    });
  }

  /** Such text is often the agent's own account of its crash, so it is quoted. */
  private readStray(problem: string, text: string, start: number, end: number): void {
    const quoted = (this.exchange.lastWords = quote(text));
    this.listener.invalid(this.exchange, `${problem}: ${quoted}`, start, end, text);
  }

  private settleStream(stream: EventStream): void {
    const { exchange, listener } = this;
    const rest = stream.finish();
    // Half an event is no fault of the agent's when we hung up.
    if (!rest || exchange.closedBy === 'user') return;
    const { data, stray, start, end } = rest;
    exchange.lastWords = undefined;
    if (data === undefined || !isJson(data)) {
      const fault = data && framingFault(data, stray);
      if (fault) return listener.invalid(exchange, fault, start, end);
      if (stray && !SSE_FIELDS.some((field) => field.startsWith(stray.trim()))) {
        return this.readStray('The stream ended with text that is not an event', stray, start, end);
      }
      listener.invalid(exchange, `The stream ended in the middle of an event, after ${end - start} bytes.`, start, end);
      return;
    }
    const read = (): Reply => {
      this.report('stream/bad-event', 'The last event is not followed by a blank line, so SSE clients drop it.');
      if (stray) exchange.lastWords = quote(stray);
      return this.replies.read(data);
    };
    listener.reply(exchange, read, start, end);
  }
}

/** Why an event's data is no JSON although the agent wrote JSON. */
function framingFault(data: string, stray: string | undefined): string | undefined {
  if (data.endsWith('}\\n\\n')) {
    return 'Events end with the characters \\n\\n instead of two line breaks, so clients never see where one ends.';
  }
  if (stray && !isJson(data) && isJson(data + stray)) {
    return 'The event\'s JSON spans several lines, but only the first starts with "data:", so clients skip the rest.';
  }
  const lineEnd = data.indexOf('}\n{');
  if (lineEnd >= 0 && isJson(data.slice(0, lineEnd + 1))) {
    return 'Events are not separated by a blank line, so clients join them into one.';
  }
  return undefined;
}

/** The first and the last line: a stack trace names its cause in one of them. */
function quote(text: string): string {
  const whole = text.trim();
  const [first, last] = [whole.indexOf('\n'), whole.lastIndexOf('\n')];
  const lines = first < 0 ? [whole] : [whole.slice(0, first), whole.slice(last + 1)];
  return `“${lines.map((line) => excerpt(line, 120)).join(first === last ? ' ' : ' … ')}”`;
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
