import { toBytes } from '../bytes';
import type { Exchange } from '../fold/exchange';
import { weightOf } from '../fold/parts';
import type { Run, TimelineEvent } from '../fold/timeline';
import { excerpt, formatBytes, formatCount, formatDuration } from '../format';
import { isJsonObject, type JsonObject } from '../json/json';
import type { Part } from '../protocol/model';
import { isStopped } from '../protocol/states';
import { headerValue } from '../protocol/wire';
import type { EventKind, Row } from '../recording/views';

type Words = Pick<Row, 'label' | 'title' | 'detail'>;

const EXCERPT_LENGTH = 200;
const STATUS_WORDS: Record<number, string> = {
  200: 'OK',
  201: 'Created',
  202: 'Accepted',
  204: 'No Content',
  304: 'Not Modified',
  400: 'Bad Request',
  401: 'Unauthorized',
  403: 'Forbidden',
  404: 'Not Found',
  429: 'Too Many',
};

/** The row for one event or, given its run, for the whole run. */
export function describeRow(event: TimelineEvent, run?: Run): Row {
  const { exchange, index, kind, time, mark } = event;
  const events = run?.events ?? [event];
  const words = WORDS[kind](event, events, run);
  if (exchange.request.push) {
    words.detail = joinDetails(
      words.detail,
      mark === 'refused' ? event.text : deliveryNote(events[events.length - 1]!),
    );
  }
  const finding = run ? run.finding : (event.findings?.find(({ level }) => level === 'error') ?? event.findings?.[0]);
  return {
    event: index,
    count: events.length,
    nested: false,
    expanded: false,
    kind,
    source: exchange.request.source,
    exchange: exchange.index,
    time,
    state: event.state,
    mark,
    finding: finding && { rule: finding.rule, level: finding.level, message: finding.message },
    ...words,
  };
}

/** Parts in a line: their text, or what kind of thing they are. */
export function describeParts(parts: readonly Part[]): string {
  return describeEvents([{ parts }]);
}

const WORDS: Record<EventKind, (event: TimelineEvent, events: TimelineEvent[], run?: Run) => Words> = {
  request({ exchange: { call, request }, parts }) {
    const operation = call?.operation ?? `${request.method} ${request.url}`;
    const id = call?.params.id ?? call?.params.taskId;
    const said = describeParts(parts);
    const label = request.retry ? 'retry' : request.source === 'auth' ? 'sign-in' : 'request';
    const about = said ? operation : typeof id === 'string' ? excerpt(id) : '';
    return { label, title: said || excerpt(operation), detail: joinDetails(about, request.retry) };
  },
  response({ exchange: { response, call } }) {
    const { status, headers } = response!;
    const label = call?.binding === 'grpc' && status === 200 ? 'metadata' : `${status} ${STATUS_WORDS[status] ?? ''}`;
    const detail = headerValue(headers, 'location') ?? headerValue(headers, 'content-type') ?? '';
    return { label: label.trim(), title: '', detail: excerpt(detail) };
  },
  task: (event, events) => ({
    label: 'task',
    title: describeParts(events[events.length - 1]!.parts),
    detail:
      events.length > 1 ? `${formatCount(events.length, 'poll')} · unchanged for ${span(events)}` : taskNote(event),
  }),
  status: (_event, events, run) => ({
    label: 'status',
    title: describeEvents(events),
    detail: events.length > 1 ? joinDetails(formatCount(events.length, 'update'), gapNote(run)) : '',
  }),
  artifact(event, events, run) {
    const header = event.artifact?.header;
    const first = event.artifact?.parts[0] ?? event.parts[0];
    const size = formatBytes(sizeOf(events, run));
    const chunk = !run && (event.run?.events.length ?? 0) > 1;
    const name = excerpt(first?.filename || header?.name || header?.artifactId || 'artifact');
    if (chunk || event.mark) return { label: 'chunk', title: describeParts(event.parts) || name, detail: size };
    const replaced = events.length > 1 && events[events.length - 1]!.artifact !== event.artifact;
    const detail =
      events.length > 1
        ? joinDetails(formatCount(events.length, replaced ? 'update' : 'chunk'), size, gapNote(run))
        : joinDetails(first?.mediaType, first?.url ? 'link' : size, first?.filename ? '' : first?.text);
    return { label: 'artifact', title: name, detail: excerpt(detail) };
  },
  message: ({ parts }) => ({ label: 'message', title: describeParts(parts), detail: '' }),
  result: ({ exchange }) => ({ label: 'result', title: exchange.call?.operation ?? '', detail: resultNote(exchange) }),
  heartbeat: (_event, events, run) => ({
    label: 'heartbeat',
    title: '',
    detail: joinDetails(
      events.length > 1 ? joinDetails(formatCount(events.length, 'heartbeat'), gapNote(run)) : '',
      'an SSE comment is legal, but has broken some clients',
    ),
  }),
  invalid: ({ text, mark }) => ({ label: 'unreadable', title: mark ? '' : (text ?? ''), detail: '' }),
  error({ error, text, exchange: { failure } }) {
    if (!error) return { label: 'failed', title: text ?? failure?.message ?? '', detail: failure?.code ?? '' };
    const wait = error.retryAfter && `Retry-After ${error.retryAfter}`;
    return { label: 'error', title: error.name, detail: excerpt(joinDetails(wait, error.message)) };
  },
  close: ({ text, exchange: { closedBy, state } }) => ({
    label: 'closed',
    title: '',
    detail: text ?? joinDetails(closedBy === 'user' ? 'by the client' : 'by the agent', state && `task ${state}`),
  }),
};

function describeEvents(events: readonly { parts: readonly Part[] }[]): string {
  let text = '';
  for (const { parts } of events) {
    for (const part of parts) {
      if (text.length > 2 * EXCERPT_LENGTH) return excerpt(text, EXCERPT_LENGTH);
      text += part.text ?? ` [${part.filename || part.url || part.mediaType || (part.raw ? 'file' : 'data')}] `;
    }
    if (parts.length === 0) break;
  }
  return excerpt(text, EXCERPT_LENGTH);
}

function joinDetails(...details: (string | undefined)[]): string {
  return details.filter(Boolean).join(' · ');
}

function taskNote({ task, index }: TimelineEvent): string {
  if (!task?.artifacts.size) return '';
  let count = 0;
  for (const record of task.artifacts.values()) if (record.firstEvent <= index) count++;
  return count > 0 ? formatCount(count, 'artifact') : '';
}

function resultNote({ call, result, bodySize }: Exchange): string {
  if (call?.operation === 'DeleteTaskPushNotificationConfig') return 'deleted';
  const { tasks, configs = [], url, name } = isJsonObject(result) ? result : ({} as JsonObject);
  if (call?.operation === 'ListTasks') return formatCount(Array.isArray(tasks) ? tasks.length : 0, 'task');
  if (call?.operation === 'ListTaskPushNotificationConfigs' && Array.isArray(configs))
    return formatCount(configs.length, 'config');
  const about = url ?? name;
  return typeof about === 'string' ? excerpt(about) : formatBytes(bodySize);
}

function span(events: TimelineEvent[]): string {
  return formatDuration(events[events.length - 1]!.time - events[0]!.time);
}

function gapNote(run: Run | undefined): string | undefined {
  return run && `longest gap ${formatDuration(run.longestGap)}`;
}

function deliveryNote({ exchange: { request, response, open }, task, state, time }: TimelineEvent): string {
  const secret = request.push!.authorization === 'match' ? 'Authorization verified' : 'token verified';
  const change = isStopped(state) ? task?.changes.findLast((each) => each.time <= time) : undefined;
  const streamed = change?.state === state && change?.source === 'stream';
  const lag = streamed ? `${formatDuration(time - change.time)} after the stream` : undefined;
  if (open || response?.status === 200) return joinDetails(secret, lag);
  return joinDetails(secret, lag, response ? `answered ${response.status}` : 'never answered');
}

const NOT_ASCII = /[\u0080-\uFFFF]/;

const runSizes = new WeakMap<Run, { events: number; size: number }>();

function sizeOf(events: TimelineEvent[], run: Run | undefined): number {
  const counted = (run && runSizes.get(run)) ?? { events: 0, size: 0 };
  if (run && events.length > 1) runSizes.set(run, counted);
  while (counted.events < events.length) {
    for (const part of events[counted.events++]!.parts) {
      const text = part.text ?? (part.data === undefined ? undefined : JSON.stringify(part.data));
      if (text === undefined) counted.size += weightOf(part);
      else counted.size += NOT_ASCII.test(text) ? toBytes(text).length : text.length;
    }
  }
  return counted.size;
}
