import { toBytes } from '../bytes';
import { textOf } from '../fold/parts';
import type { TimelineEvent } from '../fold/timeline';
import { dialectOf } from '../protocol/dialects';
import { grpcRouteOf } from '../protocol/operations';
import { shapeOf } from '../protocol/schema/shapes';
import type { Base64Decoder } from '../views/part-list';
import type { RecordingViews } from '../views/recording-views';
import type { Amendments } from './amendments';
import { PartContent } from './part-content';
import { PartJoiner } from './part-joiner';
import { jsonPartSpans, protobufPartSpans, type PartSpan } from './part-spans';
import type { SecretSet } from './secret-set';

/** The changes to the bytes of one event, and to those of its repeated deliveries. */
interface Telling {
  recordingId: string;
  events: TimelineEvent[];
  changes: Map<number, number>;
}

/** Of a long stream whose text is clean, this many updates at either end are read: they adjoin other replies. */
const EDGE_EVENTS = 64;
/** A delivery that is tried again comes within this many others. */
const RETRY_WINDOW = 32;
const ANY_MASK = /\*{4}|Kioq|9{8}/;

const isRequest = ({ index, exchange }: TimelineEvent): boolean => index === exchange.event;
const isUpdate = ({ kind }: TimelineEvent): boolean => kind === 'artifact' || kind === 'status';
const subjectOf = ({ artifact, task }: TimelineEvent): object | undefined => artifact?.record ?? task;

/**
 * Finds the secrets that no single frame holds, since they are spread over the parts of several events. Parts are
 * joined in order of arrival, which serves an agent that gives each chunk a new id, and by artifact or task and source,
 * which serves one that writes several at once.
 */
export class SpreadSecrets {
  private count = 0;
  private readonly joiners = new Map<string, Map<object | undefined, PartJoiner>>();
  private readonly changed = new Set<Telling>();
  private deliveries: Telling[] = [];

  constructor(
    private readonly secrets: SecretSet,
    private readonly decodeBase64: Base64Decoder,
  ) {}

  /** Returns the exchange in which each secret ended. What it adds can also concern recordings that were read before. */
  read(views: RecordingViews, amendments: Amendments, fromEvent = 0): number[] {
    const found: number[] = [];
    if (this.secrets.isEmpty) return found;
    const events = views.fold.timeline.events.slice(fromEvent);
    const clean = events.length > 2 * EDGE_EVENTS && this.areUpdatesClean(events);
    events.forEach((event, position) => {
      const inner = position >= EDGE_EVENTS && position < events.length - EDGE_EVENTS;
      if (!(clean && inner && isUpdate(event))) this.take(views, event);
      for (; this.count > 0; this.count--) found.push(event.exchange.index);
    });
    for (const { recordingId, events: told, changes } of this.changed) {
      for (const event of told) for (const [at, byte] of changes) amendments.add(recordingId, event, at, byte);
    }
    this.changed.clear();
    return found;
  }

  /** The fold holds the text of updates, and one search of it is far quicker than reading each event again. */
  private areUpdatesClean(events: TimelineEvent[]): boolean {
    const texts = new Map<object | undefined, string[]>();
    const all: string[] = [];
    let source: string | undefined;
    for (const event of events) {
      if (!isUpdate(event) || event.parts.length === 0) continue;
      source ??= event.exchange.request.source;
      if (event.mark || event.exchange.request.source !== source) return false;
      for (const part of event.parts) if (part.raw !== undefined) return false;
      const text = textOf(event.parts);
      all.push(text);
      if (!texts.get(subjectOf(event))?.push(text)) texts.set(subjectOf(event), [text]);
    }
    const joined = [all, ...(texts.size > 1 ? texts.values() : [])].map((each) => each.join('')).join('\0');
    return !ANY_MASK.test(joined) && !this.secrets.search(toBytes(joined)).some(({ pattern }) => 'mask' in pattern);
  }

  private take(views: RecordingViews, event: TimelineEvent): void {
    const { call, request } = event.exchange;
    if (!(call || request.push) || event.kind === 'heartbeat') return;
    const bytes = bytesOf(views, event);
    const telling = this.tellingOf(views, event, bytes);
    const change = (at: number, byte: number): void => {
      telling.changes.set(at, byte);
      this.changed.add(telling);
    };
    const parts: PartContent[] = [];
    for (const span of spansOf(event, bytes)) parts.push(new PartContent(bytes, span, this.decodeBase64, change));
    if (parts.every((part) => part.bytes.length === 0)) return;
    if (event.kind === 'request') return this.joinerOf('sent').take(parts);
    if (!event.mark) this.joinerOf(request.source, subjectOf(event)).take(parts);
    this.joinerOf('received').take(parts);
  }

  /** A duplicate has to be masked as its original is, or it would show that piece and no longer be a duplicate. */
  private tellingOf(views: RecordingViews, event: TimelineEvent, bytes: Uint8Array): Telling {
    const recordingId = views.fold.info.id;
    const isOriginal = ({ recordingId: id, events: [first] }: Telling): boolean =>
      id === recordingId &&
      first!.exchange.requestSize === bytes.length &&
      bytesOf(views, first!).every((byte, at) => byte === bytes[at]);
    const original = event.mark === 'duplicate' ? this.deliveries.findLast(isOriginal) : undefined;
    const telling: Telling = original ?? { recordingId, events: [], changes: new Map() };
    telling.events.push(event);
    if (telling.changes.size > 0) this.changed.add(telling);
    if (!original && event.exchange.request.push) this.deliveries = [...this.deliveries.slice(-RETRY_WINDOW), telling];
    return telling;
  }

  private joinerOf(source: string, subject?: object): PartJoiner {
    const joiners = this.joiners.getOrInsertComputed(source, () => new Map());
    return joiners.getOrInsertComputed(subject, () => new PartJoiner(this.secrets, () => this.count++));
  }
}

/** A copy, which masking may change. */
function bytesOf({ contents }: RecordingViews, event: TimelineEvent): Uint8Array {
  const { exchange, start, end } = event;
  if (isRequest(event)) return new Uint8Array(contents.requestBody(exchange));
  return end > start ? contents.responseBody(exchange, start, end) : new Uint8Array();
}

function spansOf(event: TimelineEvent, bytes: Uint8Array): PartSpan[] {
  const grpc = grpcRouteOf(event.exchange.request.url);
  if (!grpc) return jsonPartSpans(bytes);
  const type = grpc.route[isRequest(event) ? 'request' : 'response'];
  return protobufPartSpans(bytes, shapeOf(dialectOf('grpc', grpc.version), type));
}
