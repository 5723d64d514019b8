import type { Handlers } from '../../shared/api/method';
import type { recordingsApi } from '../../shared/api/recordings';
import { NO_BYTES } from '../../shared/bytes';
import { httpUrl } from '../../shared/hosts';
import { MAX_EVENT_BYTES } from '../../shared/limits';
import type { Content } from '../../shared/recording/views';
import { UserError } from '../../shared/user-error';
import { refuseMasks } from '../auth/place-credentials';
import type { Core } from '../engine/core';
import { sendRecorded } from '../transports/send-recorded';

export function handlers(core: Core): Handlers<typeof recordingsApi> {
  const { recorder } = core;
  const announce = (): void => core.emit('historyChanged', undefined);
  return {
    list: (query) => recorder.list(query),
    pin: ({ recordingId, pinned }) => recorder.pin(recordingId, pinned).then(announce),
    remove({ recordingIds }) {
      for (const id of recordingIds) core.calls.stop(id);
      return recorder.setRemoved(recordingIds, true).then(announce);
    },
    restore: ({ recordingIds }) => recorder.setRemoved(recordingIds, false).then(announce),
    diskUse: () => recorder.diskUse(),

    overview: ({ recordingId }) => recorder.overview(recordingId),
    rows: ({ recordingId, filter, offset, limit }) => recorder.rows(recordingId, filter, offset, limit),
    locate: ({ recordingId, filter, event }) => recorder.locate(recordingId, filter, event),
    event: ({ recordingId, event, whole }) => recorder.event(recordingId, event, whole),
    taskAt: ({ recordingId, event }) => recorder.taskAt(recordingId, event),
    artifacts: ({ recordingId, offset, limit }) => recorder.artifacts(recordingId, offset, limit),
    exchanges: ({ recordingId, offset, limit }) => recorder.exchanges(recordingId, offset, limit),
    conversation: ({ recordingId, offset, limit }) => recorder.conversation(recordingId, offset, limit),
    findings: ({ recordingId }) => recorder.findings(recordingId),
    read: ({ recordingId, ref, offset, length }) => recorder.read(recordingId, ref, offset, length),
    download: ({ recordingId, url }) => download(core, recordingId, url),
  };
}

async function download(core: Core, recordingId: string, address: string): Promise<Content> {
  const url = httpUrl(address);
  if (!url) throw new UserError('Only http and https addresses can be fetched.');
  const [writer, { agent }] = await Promise.all([core.recordings.open(recordingId), core.recorder.info(recordingId)]);
  const request = { method: 'GET', url: url.href, headers: [], body: NO_BYTES };
  refuseMasks(request);
  // A file on the agent's own origin is behind the same sign-in. Any other gets no credential.
  const own = url.origin === httpUrl(agent)?.origin;
  const { exchange, response } = await sendRecorded(writer, {
    ...(own
      ? await core.access.prepare({ agent, request, writer })
      : { request, connection: await core.access.connectionFor(agent) }),
    about: { source: 'download' },
    limit: MAX_EVENT_BYTES,
  });
  await writer.flush();
  if (exchange.failure || !response) throw new UserError(exchange.failure?.message ?? 'The download was stopped.');
  if (response.status >= 300) throw new UserError(`${url.host} answered ${response.status} for this file.`);
  return (await core.recorder.exchanges(recordingId, exchange.index, 1)).items[0]!.responseBody;
}
