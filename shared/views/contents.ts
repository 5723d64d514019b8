import { concatBytes, NO_BYTES, toBytes, toText } from '../bytes';
import type { ArtifactVersion } from '../fold/artifact-record';
import { EventStream } from '../fold/event-stream';
import type { Exchange } from '../fold/exchange';
import type { Fold } from '../fold/fold';
import type { Run, TimelineEvent } from '../fold/timeline';
import type { Part } from '../protocol/model';
import { replyJson } from '../protocol/read-reply';
import { readRequest } from '../protocol/read-request';
import { headerValue } from '../protocol/wire';
import type { Frame } from '../recording/frame';
import type { Content } from '../recording/views';
import { countUpTo } from '../sorted';
import { UserError } from '../user-error';
import { PartList, type Base64Decoder } from './part-list';

/** What views need from whoever keeps the frames. */
export interface FrameSource {
  loadSegment(index: number): readonly Frame[];
  decodeBase64: Base64Decoder;
}

/** Names everything in a recording that can be previewed, and reads it by range. */
export class Contents {
  private readonly lists = new WeakMap<object, PartList>();
  private readonly runParts = new WeakMap<Run, { events: number; parts: Part[] }>();
  /** The last computed document, which a viewer reads in several ranges. */
  private computed = { ref: '', bytes: NO_BYTES };

  constructor(
    private readonly fold: Fold,
    private readonly source: FrameSource,
  ) {}

  ofEvent(event: TimelineEvent): Content[] {
    return this.listOf(event.parts).contents(`event/${event.index}/0`);
  }

  ofRun(run: Run): Content[] {
    return this.listOf(this.partsOfRun(run)).contents(`run/${run.index}/0`);
  }

  ofArtifact(version: ArtifactVersion): Content[] {
    return this.listOf(version.parts).contents(`artifact/${version.record.index}/${version.index}`);
  }

  ofTurn(index: number): Content[] {
    const { artifact, run, parts = [] } = this.fold.conversation.turns[index]!;
    if (artifact) return this.ofArtifact(artifact.shown);
    return run ? this.ofRun(run) : this.listOf(parts).contents(`turn/${index}/0`);
  }

  ofRequestBody({ index, call, request, requestSize }: Exchange): Content {
    const mediaType =
      headerValue(request.headers, 'content-type') ?? (call?.binding === 'grpc' ? 'application/grpc' : undefined);
    return { ref: `request/${index}`, kind: 'raw', mediaType, size: requestSize };
  }

  ofResponseBody({ index, response, bodySize }: Exchange): Content {
    const mediaType = response && headerValue(response.headers, 'content-type');
    return { ref: `response/${index}/0`, kind: 'raw', mediaType, size: bodySize };
  }

  /** An event's bytes as they arrived. */
  rawOf({ exchange, index, start, end }: TimelineEvent): Content | undefined {
    if (index === exchange.event) return exchange.requestSize > 0 ? this.ofRequestBody(exchange) : undefined;
    const ref = `response/${exchange.index}/${start}/${end}`;
    return end > start ? { ...this.ofResponseBody(exchange), ref, size: end - start } : undefined;
  }

  jsonOf(event: TimelineEvent): Content | undefined {
    return this.document(`json/${event.index}`);
  }

  taskAt(event: TimelineEvent): Content | undefined {
    return this.document(`task/${event.index}`);
  }

  read(ref: string, offset: number, length: number): Uint8Array {
    const [kind, ...numbers] = ref.split('/');
    const [first = 0, second = 0, third = 0] = numbers.map(Number);
    const { timeline, artifacts, conversation, exchanges } = this.fold;
    const fromParts = (parts: readonly Part[] | undefined): Uint8Array =>
      this.listOf(found(parts)).read(third, offset, length);
    switch (kind) {
      case 'event':
        return fromParts(timeline.events[first]?.parts);
      case 'run':
        return fromParts(this.partsOfRun(found(timeline.runs[first])));
      case 'artifact':
        return fromParts(artifacts[first]?.versions[second]?.parts);
      case 'turn':
        return fromParts(conversation.turns[first]?.parts);
      case 'request':
        return this.requestBody(found(exchanges[first])).slice(offset, offset + length);
      case 'response': {
        const end = Math.min(second + offset + length, third || Infinity);
        return this.responseBody(found(exchanges[first]), second + offset, end);
      }
      default:
        found(this.document(ref));
        return this.computed.bytes.slice(offset, offset + length);
    }
  }

  requestBody(exchange: Exchange): Uint8Array {
    const frames = this.source.loadSegment(exchange.requestSegment);
    return found(frames.find((frame) => frame.kind === 'request' && frame.exchange === exchange.index)).bytes;
  }

  responseBody({ bodyMarks, index }: Exchange, start: number, end: number): Uint8Array {
    const pieces: Uint8Array[] = [];
    const first = Math.max(0, countUpTo(bodyMarks, start, (mark) => mark.offset) - 1);
    for (let i = first; i < bodyMarks.length && bodyMarks[i]!.offset < end; i++) {
      let { offset } = bodyMarks[i]!;
      for (const { kind, exchange, bytes } of this.source.loadSegment(bodyMarks[i]!.segment)) {
        if (exchange !== index || (kind !== 'chunk' && kind !== 'message')) continue;
        if (offset < end && offset + bytes.length > start) {
          pieces.push(bytes.subarray(Math.max(0, start - offset), end - offset));
        }
        offset += bytes.length;
      }
    }
    return concatBytes(pieces);
  }

  private listOf(parts: readonly Part[]): PartList {
    return this.lists.getOrInsertComputed(parts, () => new PartList(this.source.decodeBase64)).update(parts);
  }

  private partsOfRun(run: Run): Part[] {
    const gathered = this.runParts.getOrInsert(run, { events: 0, parts: [] });
    while (gathered.events < run.events.length) {
      for (const part of run.events[gathered.events++]!.parts) gathered.parts.push(part);
    }
    return gathered.parts;
  }

  private document(ref: string): Content | undefined {
    if (this.computed.ref !== ref) {
      const [kind, index] = ref.split('/');
      const event = found(this.fold.timeline.events[Number(index)]);
      const text = kind === 'task' ? this.taskText(event) : this.jsonText(event);
      if (!text) return undefined;
      this.computed = { ref, bytes: toBytes(text) };
    }
    return { ref, kind: 'data', mediaType: 'application/json', size: this.computed.bytes.length };
  }

  private taskText({ index }: TimelineEvent): string | undefined {
    const { events } = this.fold.timeline;
    let latest = index;
    while (latest >= 0 && !events[latest]!.task) latest--;
    const task = events[latest]?.task;
    return task && JSON.stringify(task.at(index));
  }

  private jsonText(event: TimelineEvent): string | undefined {
    const { exchange, kind, start, end } = event;
    const { call, request } = exchange;
    if (event.index === exchange.event) {
      const body = this.requestBody(exchange);
      if (!call || (call.binding !== 'grpc' && body.length > 0)) return toText(body);
      return JSON.stringify(readRequest({ ...request, body }, call, () => {})?.json ?? call.params);
    }
    if (end === start || kind === 'heartbeat') return event.error && JSON.stringify(event.error);
    const bytes = this.responseBody(exchange, start, end);
    if (call?.binding === 'grpc') return JSON.stringify(replyJson(call, bytes));
    return exchange.streaming ? dataOf(bytes) : toText(bytes);
  }
}

function dataOf(block: Uint8Array): string | undefined {
  let text: string | undefined;
  const stream = new EventStream({ event: (data) => (text = data), heartbeat() {}, stray() {} });
  stream.feed(block);
  return stream.finish()?.data ?? text;
}

export function found<Value>(value: Value | undefined): Value {
  if (value === undefined) throw new UserError('That is not part of this recording.');
  return value;
}
