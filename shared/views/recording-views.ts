import type { Page, RowFilter } from '../api/recordings';
import type { ArtifactRecord } from '../fold/artifact-record';
import type { Exchange } from '../fold/exchange';
import type { Fold } from '../fold/fold';
import type { TimelineEvent } from '../fold/timeline';
import { extensionsIn } from '../protocol/extensions-in';
import { isStopped } from '../protocol/states';
import type { ArtifactView, Content, EventDetail, ExchangeView, Turn } from '../recording/views';
import { Contents, found, type FrameSource } from './contents';
import { describeRow } from './describe-row';
import { RowList } from './row-list';

const MAX_ROW_LISTS = 4;

/** What the panes of one recording show, computed from its fold when asked. */
export class RecordingViews {
  readonly contents: Contents;
  private readonly rowLists = new Map<string, RowList>();

  constructor(
    readonly fold: Fold,
    source: FrameSource,
  ) {
    this.contents = new Contents(fold, source);
  }

  rowList({ kinds, sources, search }: RowFilter): RowList {
    const key = JSON.stringify([kinds, sources, search]);
    const list = this.rowLists.get(key) ?? new RowList(this.fold.timeline, { kinds, sources, search });
    this.rowLists.delete(key);
    this.rowLists.set(key, list);
    if (this.rowLists.size > MAX_ROW_LISTS) this.rowLists.delete(this.rowLists.keys().next().value!);
    return list;
  }

  event(index: number, whole: boolean): EventDetail {
    const event = found(this.fold.timeline.events[index]);
    const run = whole ? event.run : undefined;
    return {
      row: describeRow(event, run),
      lastEvent: run?.events.at(-1)?.index ?? index,
      dialect: event.dialect,
      contents: this.contentsOf(event, whole),
      json: this.contents.jsonOf(event),
      raw: this.contents.rawOf(event),
      taskId: event.task?.id,
      error: event.error,
      findings: event.findings ?? (run?.finding ? [run.finding] : []),
    };
  }

  artifacts(offset: number, limit: number): Page<ArtifactView> {
    return pageOf(this.fold.artifacts, offset, limit, (record) => this.artifact(record));
  }

  exchanges(offset: number, limit: number): Page<ExchangeView> {
    return pageOf(this.fold.exchanges, offset, limit, (exchange) => this.exchange(exchange));
  }

  exchange(exchange: Exchange): ExchangeView {
    const { index, request, response, trailers, failure, closedBy, call, task, error, timing, event } = exchange;
    return {
      index,
      request,
      response,
      trailers,
      failure,
      closedBy,
      error,
      timing,
      event,
      binding: call?.binding,
      version: call?.version,
      operation: call?.operation,
      taskId: task?.id,
      contextId: task?.contextId ?? exchange.message?.contextId,
      extensions: {
        requested: extensionsIn(request.headers),
        activated: extensionsIn([...(response?.headers ?? []), ...(trailers ?? [])]),
      },
      requestBody: this.contents.ofRequestBody(exchange),
      responseBody: this.contents.ofResponseBody(exchange),
    };
  }

  turn(index: number): Turn {
    const { event, role, carrier, artifact } = this.fold.conversation.turns[index]!;
    return {
      recordingId: this.fold.info.id,
      event: event.index,
      at: this.fold.info.startedAt + event.time,
      role,
      carrier,
      taskId: (event.task ?? event.exchange.task)?.id,
      state: carrier === 'status' ? event.state : undefined,
      name: artifact?.shown.header.name,
      contents: this.contents.ofTurn(index),
    };
  }

  private artifact(record: ArtifactRecord): ArtifactView {
    const { shown, taskId, orphanChunks, replacements, snapshot } = record;
    return {
      taskId,
      orphanChunks,
      replacements,
      snapshot,
      artifactId: record.id,
      name: shown.header.name,
      description: shown.header.description,
      contents: this.contents.ofArtifact(shown),
      chunks: record.streamed?.chunks ?? 0,
      finished: shown.finished || (shown.chunks <= 1 && isStopped(this.fold.tasks.get(taskId)?.state)),
      sources: [...record.sources],
      event: record.firstEvent,
    };
  }

  private contentsOf(event: TimelineEvent, whole: boolean): Content[] {
    const { run, task, kind, index, exchange } = event;
    if (kind === 'response' && !exchange.call) return [this.contents.ofResponseBody(exchange)];
    if (kind === 'task' && task) {
      const artifacts = [...task.artifacts.values()].filter((record) => record.firstEvent <= index);
      return [
        ...artifacts.flatMap((record) => this.contents.ofArtifact(record.shown)),
        ...this.contents.ofEvent(event),
      ];
    }
    if (!whole || !run) return this.contents.ofEvent(event);
    const { artifact } = run.events[run.events.length - 1]!;
    return artifact ? this.contents.ofArtifact(artifact) : this.contents.ofRun(run);
  }
}

function pageOf<Item, View>(items: Item[], offset: number, limit: number, view: (item: Item) => View): Page<View> {
  return { total: items.length, items: items.slice(offset, offset + limit).map(view) };
}
