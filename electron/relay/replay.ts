import { randomUUID } from 'node:crypto';
import { toBytes } from '../../shared/bytes';
import { CARD_PATH, LEGACY_CARD_PATH } from '../../shared/card/address';
import { excerpt, formatBytes } from '../../shared/format';
import { isJsonObject, type JsonObject } from '../../shared/json/json';
import { MAX_EVENT_BYTES } from '../../shared/limits';
import { encodeErrorReply } from '../../shared/protocol/encode-error-reply';
import { readJsonBody } from '../../shared/protocol/json-body';
import { OPERATION_INFO } from '../../shared/protocol/operations';
import { readRequest } from '../../shared/protocol/read-request';
import { messageIn, subjectOf } from '../../shared/relay/call-subject';
import { offerOnly, signatureWarnings } from '../../shared/relay/card-addresses';
import { Matcher } from '../../shared/relay/matcher';
import { interfacesOf, type ReplayScript } from '../../shared/relay/replay-script';
import type { Pace, ReplayedRequest, ReplayStatus } from '../../shared/relay/views';
import { UserError } from '../../shared/user-error';
import { describeParts } from '../../shared/views/describe-row';
import type { Core } from '../engine/core';
import { recorderJobs } from '../recorder/recorder';
import { watchBody } from './plain-body';
import { playCall } from './play-call';
import { playPushes, pushNote, webhookIn } from './play-pushes';
import { RecordedFrames } from './recorded-frames';
import type { RelayJobs } from './relay-jobs';
import { answer, answerWithCard, refuse, startStandIn, type StandIn } from './stand-in';
import type { Visit } from './visit';

/** Of each outcome, so that answered polls cannot push an unmatched request off the list. */
const LISTED_REQUESTS = 200;

/** A recording served as an agent on loopback. */
export class Replay {
  onRequest: ((request: ReplayedRequest) => void) | undefined;
  readonly status: ReplayStatus;
  private readonly matcher: Matcher;
  private readonly card: JsonObject;
  private readonly stopping = new AbortController();

  private constructor(
    script: ReplayScript,
    private readonly frames: RecordedFrames,
    private readonly standIn: StandIn,
  ) {
    const { agent, agentName, title, calls } = script;
    this.matcher = new Matcher(calls);
    this.card = cardOf(script);
    this.status = {
      id: randomUUID(),
      url: standIn.url,
      agent,
      agentName,
      title,
      recordingId: calls[0]!.recordingId,
      pace: frames.pace,
      warnings: signatureWarnings(this.card),
      interfaces: interfacesOf(calls),
      recordedCalls: calls.length,
      answered: 0,
      unmatched: 0,
      requests: [],
    };
  }

  static async start(
    core: Core,
    recordingIds: string[],
    { port = 0, pace = 'original' }: { port?: number; pace?: Pace } = {},
  ): Promise<Replay> {
    const script = await recorderJobs<RelayJobs>(core.recorder, 'relay').script(recordingIds);
    if (script.calls.length === 0) throw new UserError('This recording holds no A2A call to replay.', 'usage');
    const standIn = await startStandIn(port, (visit, url) => replay.serve(visit, url));
    const replay: Replay = new Replay(script, new RecordedFrames(core.recorder, pace), standIn);
    return replay;
  }

  setPace(pace: Pace): void {
    this.status.pace = this.frames.pace = pace;
  }

  close(): void {
    this.stopping.abort();
    this.standIn.close();
  }

  private async serve(visit: Visit, url: URL): Promise<void> {
    const { method, headers, grpc } = visit;
    const { interfaces } = this.status;
    const changeCard = (card: JsonObject): void => offerOnly(card, interfaces, url.origin);
    if (url.pathname === CARD_PATH || url.pathname === LEGACY_CARD_PATH) {
      const card = { ...this.card };
      changeCard(card);
      return answerWithCard(visit, toBytes(JSON.stringify(card)));
    }
    const body = watchBody(visit);
    await body.ended;
    if (visit.hungUp.aborted) return;
    if (body.overLimit())
      return refuse(visit, 413, `the request is larger than the limit of ${formatBytes(MAX_EVENT_BYTES)}.`);

    const binding = grpc ? 'grpc' : method === 'POST' && url.pathname === '/jsonrpc' ? 'jsonrpc' : undefined;
    const tenant = interfaces.find((recorded) => recorded.tenant)?.tenant;
    const asked = readRequest({ method, url: url.href, headers, body: body.take() }, { binding, tenant }, () => {});
    if (!asked?.operation) {
      const reason = 'It is not an A2A call.';
      this.list({ name: excerpt(`${method} ${url.pathname}`), subject: '', note: reason });
      if (!asked)
        return refuse(
          visit,
          404,
          `this replay has no answer to ${method} ${url.pathname}. Its card is at ${CARD_PATH}.`,
        );
      return answer(
        visit,
        encodeErrorReply(asked, 'MethodNotFoundError', `${NO_MATCH} The request is not an A2A call.`),
      );
    }

    const subject = subjectOf(asked);
    const match = this.matcher.match({ ...asked, ...subject, operation: asked.operation });
    const about = {
      name: asked.operation,
      subject: excerpt(describeParts(messageIn(asked)?.parts ?? []) || (subject.taskId ?? ''), 120),
    };
    if ('error' in match) {
      const reason = excerpt(match.reason, 400);
      this.list({ ...about, note: reason });
      return answer(visit, encodeErrorReply(asked, match.error, `${NO_MATCH} ${reason}`));
    }
    const { call, note } = match;
    const webhook = webhookIn(asked.params);
    this.list({
      ...about,
      answer: { recordingId: call.recordingId, event: call.event },
      note: note + pushNote(call, webhook),
    });
    const playing = playCall(this.frames, call, visit, asked, changeCard);
    // At once, a notification would otherwise overtake the reply that names its task.
    if (this.frames.pace === 'instant') await playing;
    await Promise.all([playing, webhook && playPushes(this.frames, call, webhook, this.stopping.signal)]);
  }

  private list(entry: Omit<ReplayedRequest, 'at'>): void {
    const { status } = this;
    const request = { at: Date.now(), ...entry };
    const matched = request.answer !== undefined;
    status.requests.push(request);
    if (++status[matched ? 'answered' : 'unmatched'] > LISTED_REQUESTS) {
      status.requests.splice(
        status.requests.findIndex((listed) => !!listed.answer === matched),
        1,
      );
    }
    this.onRequest?.(request);
  }
}

const NO_MATCH = 'A2A Lens is replaying a recording, which has no answer to this request.';

/** A recording made without a card, such as one from a HAR file, gets the least that a client needs. */
function cardOf({ card, agentName: name, title, calls }: ReplayScript): JsonObject {
  const { json } = readJsonBody(card);
  const streaming = calls.some(({ operation }) => OPERATION_INFO[operation].streaming);
  if (isJsonObject(json) && Object.keys(json).length > 0) {
    // SDK clients stream whenever the card allows it, and would then match nothing.
    if (!streaming && isJsonObject(json.capabilities) && json.capabilities.streaming)
      json.capabilities.streaming = false;
    return json;
  }
  return {
    name,
    description: `A replay of “${title}”.`,
    version: '0.0.0',
    capabilities: { streaming },
    defaultInputModes: ['text/plain'],
    defaultOutputModes: ['text/plain'],
    skills: [{ id: 'replay', name: 'Replay', description: 'Gives the recorded answers.', tags: ['replay'] }],
  };
}
