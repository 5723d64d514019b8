import { concatBytes } from '../../shared/bytes';
import { parseJson, type JsonObject } from '../../shared/json/json';
import type { ReadRequest } from '../../shared/protocol/read-request';
import { headerValue, type Header } from '../../shared/protocol/wire';
import { IdRewriter } from '../../shared/relay/id-rewriter';
import type { RecordedCall } from '../../shared/relay/replay-script';
import { rewriteCardReply } from '../../shared/relay/rewrite-card-reply';
import { grpcFrame } from './grpc-messages';
import { resetCodeOf } from './grpc-upstream';
import type { RecordedFrames } from './recorded-frames';
import { without, type Visit } from './visit';

/** Bodies are recorded decompressed, and a new id changes their length. A masked cookie is of no use to a client. */
const NOT_REPLAYED = /^(?:content-(?:length|encoding)|grpc-encoding|set-cookie|alt-svc|location)$/i;

/** Answers a request with a recorded response, to its end: clean, cut, or left open. */
export async function playCall(
  frames: RecordedFrames,
  recorded: RecordedCall,
  visit: Visit,
  asked: ReadRequest,
  changeCard: (card: JsonObject) => void,
): Promise<void> {
  const due = frames.clock(recorded.time, visit.hungUp);
  const { requestId } = recorded;
  const ids = requestId === undefined ? undefined : new IdRewriter(parseJson(requestId), asked.requestId ?? null);
  let card: Uint8Array[] | undefined;
  let trailers: Header[] | undefined;
  // Frames that are due together leave in one write.
  let ready: Uint8Array[] = [];
  const queue = (bytes: Uint8Array, framed: boolean): void =>
    void ready.push(framed ? grpcFrame(bytes) : (ids?.feed(bytes) ?? bytes));
  const flush = async (): Promise<void> => {
    const bytes = ready.length === 1 ? ready[0]! : concatBytes(ready);
    ready = [];
    if (!visit.write(bytes)) await visit.drained();
  };

  for await (const batch of frames.of(recorded)) {
    for (const frame of batch) {
      const wait = due(frame.time);
      if (wait) await Promise.all([flush(), wait]);
      if (visit.hungUp.aborted) return;
      if (frame.kind === 'head') {
        const { status, headers } = frame.meta;
        const untyped = visit.grpc && status === 200 && !headerValue(headers, 'content-type');
        visit.head(status, [...without(headers, NOT_REPLAYED), ...(untyped ? [GRPC_TYPE] : [])]);
        if (status === 200 && recorded.operation === 'GetExtendedAgentCard') card = [];
      } else if (frame.kind === 'chunk' || frame.kind === 'message') {
        if (card) card.push(frame.bytes);
        else queue(frame.bytes, frame.kind === 'message');
      } else if (frame.kind === 'trailers') trailers = frame.meta.headers;
      else if (frame.kind === 'close' || frame.kind === 'error') {
        if (card?.length) queue(rewriteCardReply(concatBytes(card), recorded, changeCard), visit.grpc);
        if (ids) ready.push(ids.end());
        await flush();
        if (recorded.leftOpen) return;
        if (frame.kind === 'error') return visit.cut(resetCodeOf(frame.meta));
        // A client that hung up at the last event did not wait for gRPC's status.
        return visit.end(trailers ?? (visit.grpc && frame.meta.by === 'user' ? [['grpc-status', '0']] : []));
      }
    }
    await flush();
  }
}

const GRPC_TYPE: Header = ['content-type', 'application/grpc'];
