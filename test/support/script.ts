import { toBytes, toText } from '../../shared/bytes';
import { Fold } from '../../shared/fold/fold';
import { encodeRequest } from '../../shared/protocol/encode-request';
import { OPERATION_INFO } from '../../shared/protocol/operations';
import type { Header, Operation, Version } from '../../shared/protocol/wire';
import type { Frame, RequestHead } from '../../shared/recording/frame';
import type { Content } from '../../shared/recording/views';
import { outcomeJson } from '../../shared/views/outcome';
import { RecordingViews } from '../../shared/views/recording-views';

const MESSAGE = { message: { messageId: 'asked-1', role: 'ROLE_USER', parts: [{ text: 'hello' }] } };

interface CallOptions extends Partial<RequestHead> {
  params?: any;
  status?: number;
  responseHeaders?: Header[];
}

/** Writes a recording frame by frame, without sockets, and shows what it folds to. Calls are JSON-RPC or REST. */
export class Script {
  readonly fold: Fold;
  readonly views: RecordingViews;
  readonly frames: Frame[] = [];
  /** Each frame comes a millisecond after the one before, unless a test moves this. */
  time = 0;

  constructor(card?: object) {
    const about = {
      id: 'script',
      kind: 'call',
      agent: 'http://127.0.0.1:1',
      agentName: 'Script',
      startedAt: 0,
    } as const;
    this.fold = new Fold({ ...about, card: card && JSON.stringify(card) });
    this.views = new RecordingViews(this.fold, {
      loadSegment: (index) => [this.frames[index]!],
      decodeBase64: (text) => Buffer.from(text, 'base64'),
    });
  }

  get json() {
    return JSON.parse(outcomeJson(this.fold, 0));
  }

  get rules() {
    return this.fold.findings.all().map((finding) => finding.rule);
  }

  get rows() {
    return this.views.rowList({}).page([], 0, 1000).rows;
  }

  read(content: Content | undefined) {
    return toText(this.views.contents.read(content!.ref, 0, content!.size));
  }

  add(kind: Frame['kind'], exchange: number, meta?: unknown, body: string | Uint8Array = '') {
    const frame = { kind, exchange, time: this.time++, meta, bytes: typeof body === 'string' ? toBytes(body) : body };
    this.frames.push(frame as Frame);
    this.fold.apply([frame as Frame]);
  }

  /** Sends a request and receives its response head. */
  call(operation: Operation = 'SendStreamingMessage', options: CallOptions = {}) {
    const { streaming } = OPERATION_INFO[operation];
    const { params = operation.startsWith('Send') ? MESSAGE : { id: 'task-1' }, ...rest } = options;
    const { status = 200, responseHeaders, binding = 'jsonrpc', version = '1.0' as Version, ...head } = rest;
    const exchange = this.fold.exchanges.length;
    const endpoint = { url: 'http://127.0.0.1:1/a2a', binding, version };
    const { body, ...request } = encodeRequest(endpoint, operation, params, { requestId: 1 });
    const source = streaming ? 'stream' : 'call';
    this.add('request', exchange, { source, binding, version, operation, ...request, ...head }, body);
    const json = binding === 'rest' && version === '1.0' ? 'application/a2a+json' : 'application/json';
    this.add('head', exchange, {
      status,
      headers: responseHeaders ?? [['content-type', streaming ? 'text/event-stream' : json]],
    });
    const wrap = (result: unknown) => JSON.stringify(binding === 'rest' ? result : { jsonrpc: '2.0', id: 1, result });
    const reply = {
      raw: (bytes: string | Uint8Array) => (this.add('chunk', exchange, undefined, bytes), reply),
      events: (...payloads: unknown[]) => (payloads.forEach((each) => reply.raw(`data: ${wrap(each)}\n\n`)), reply),
      result: (result: unknown) => reply.raw(wrap(result)).close(),
      close: (by = 'peer') => (this.add('close', exchange, { by }), this),
      fail: (message = 'The connection was cut.') => (
        this.add('error', exchange, { name: 'ConnectionLostError', message }),
        this
      ),
    };
    return reply;
  }

  /** A whole stream. */
  stream(...payloads: unknown[]) {
    return this.call()
      .events(...payloads)
      .close();
  }

  /** A delivery to the config `hook`. */
  push(
    payload: unknown,
    { accepted = true, status = 200, headers = [['content-type', 'application/a2a+json']], verdict = {} } = {},
  ) {
    const exchange = this.fold.exchanges.length;
    const check = accepted ? 'match' : 'missing';
    const push = { configId: 'hook', authorization: check, token: check, accepted, ...verdict };
    const head = { source: 'push', method: 'POST', url: 'http://127.0.0.1:2/hook/hook', headers, push };
    this.add('request', exchange, head, JSON.stringify(payload));
    this.add('head', exchange, { status, headers: [] });
    this.add('close', exchange, { by: 'peer' });
    return this;
  }
}
