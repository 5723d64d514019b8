import type { Dispatcher } from 'undici';
import type { ConnectionOptions } from './connection-options';
import { dispatcherFor, tlsDetailsOf } from './connections';
import { explainFailure } from './explain-failure';
import { listHeaders } from './list-headers';
import type { ChunkSink, StreamedRequest } from './response-sink';

/** Sends exactly the given request: no redirect, no retry, no added Accept-Encoding and no time limit. */
export async function sendHttp(
  request: StreamedRequest,
  connection: ConnectionOptions,
  sink: ChunkSink,
): Promise<void> {
  let answered = false;
  let hangUp: (() => void) | undefined;
  const fail = (error: unknown): void => sink.fail(explainFailure(error, request.url, answered));
  sink.signal.addEventListener('abort', () => hangUp?.(), { once: true });
  try {
    const { origin, pathname, search } = new URL(request.url);
    const dispatcher = await dispatcherFor(request.url, connection);
    const options: Dispatcher.DispatchOptions = {
      origin,
      path: pathname + search,
      method: request.method,
      headers: request.headers.flat(),
      body: request.body instanceof Uint8Array && request.body.length === 0 ? null : request.body,
      // Otherwise undici sends a GET again, unrecorded, when its connection drops.
      idempotent: false,
    };
    dispatcher.dispatch(options, {
      onRequestStart(controller) {
        hangUp = () => controller.abort(new Error('stopped'));
        if (sink.signal.aborted) hangUp();
      },
      onResponseStart(controller, status, headers) {
        if (status < 200) return;
        answered = true;
        sink.head({ status, headers: listHeaders(controller.rawHeaders ?? headers), ...tlsDetailsOf(dispatcher) });
      },
      onResponseData(controller, bytes) {
        if (bytes.length === 0 || sink.chunk(bytes)) return;
        controller.pause();
        void sink.drained().then(() => controller.resume());
      },
      onResponseEnd(controller, trailers) {
        const listed = listHeaders(controller.rawTrailers ?? trailers);
        if (listed.length > 0) sink.trailers(listed);
        sink.close();
      },
      onResponseError(_controller, error) {
        if (!sink.signal.aborted) fail(error);
      },
    });
  } catch (error) {
    fail(error);
  }
}
