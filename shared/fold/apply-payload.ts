import type { Message, StreamResponse } from '../protocol/model';
import { isStopped, stateOf } from '../protocol/states';
import { taskIdOf } from '../protocol/task-id-of';
import type { EventKind } from '../recording/views';
import type { Fold } from './fold';
import { NO_PARTS } from './parts';
import type { TimelineEvent } from './timeline';

const TOKEN_PAUSE_MILLISECONDS = 1000;
const MAX_TOKEN_LENGTH = 64;
const SEVERAL_WORDS = /^\S+\s+\S+\s+\S(?:.*\S)?$/s;

export function kindOf(payload: StreamResponse): EventKind {
  if (payload.artifactUpdate) return 'artifact';
  if (payload.statusUpdate) return 'status';
  if (payload.task) return 'task';
  return payload.message ? 'message' : 'invalid';
}

/** Fills in what a row shows, without changing any task. */
export function describePayload(event: TimelineEvent, payload: StreamResponse): void {
  event.kind = kindOf(payload);
  const status = payload.statusUpdate?.status ?? payload.task?.status;
  if (status) event.state = stateOf(status);
  event.parts = (payload.artifactUpdate?.artifact ?? status?.message ?? payload.message)?.parts ?? NO_PARTS;
}

/** Merges a described payload into its task and the conversation, and gives its event a row. */
export function applyPayload(fold: Fold, event: TimelineEvent, payload: StreamResponse): void {
  const { timeline, conversation } = fold;
  const { exchange, index, time } = event;
  const { lane } = exchange;
  const { artifactUpdate, statusUpdate, task: snapshot, message } = payload;
  const body = artifactUpdate ?? statusUpdate ?? snapshot;
  if (!body) {
    exchange.message = message;
    fold.contextId = message?.contextId ?? fold.contextId;
    event.task = exchange.task;
    timeline.list(event, lane);
    conversation.addMessage(event, message, 'message');
    return;
  }

  const task = (event.task = fold.taskFor(taskIdOf(payload), exchange));
  task.contextId ??= body.contextId;
  exchange.task ??= task;
  const stateBefore = task.state;
  if (exchange.task === task) {
    if (event.state && event.state !== exchange.state && lane.source !== 'push') timeline.endRuns(lane);
    exchange.state = event.state ?? exchange.state;
    fold.follow(task, exchange);
  }

  if (artifactUpdate) {
    const { record } = (event.artifact = task.updateArtifact(lane, artifactUpdate, index));
    timeline.list(event, lane, record);
    if (record.firstEvent === index) conversation.addArtifact(event, record);
  } else if (statusUpdate) {
    task.setStatus(lane, statusUpdate.status, index, time);
    if (task.state !== stateBefore) timeline.endRuns(lane);
    const said = statusUpdate.status?.message;
    const key = isStopped(event.state) ? undefined : runKeyOf(said);
    if (key === 'tokens' && startsAfresh(event, timeline.lastIn(lane, key))) timeline.endRuns(lane);
    timeline.list(event, lane, key);
    conversation.addMessage(event, said, 'status');
  } else if (snapshot) {
    const known = fold.artifacts.length;
    task.takeSnapshot(lane, snapshot, index, time);
    if (task.state !== stateBefore) timeline.endRuns(task);
    if (lane.source === 'poll') timeline.list(event, task, event.state);
    else timeline.list(event, lane);
    for (const earlier of snapshot.history ?? []) conversation.addMessage(event, earlier, 'history');
    for (const record of fold.artifacts.slice(known)) conversation.addArtifact(event, record);
    conversation.addMessage(event, snapshot.status?.message, 'status');
  }
}

/** Bare repeats of a state fold together, and so do tokens: a word or two, or a fragment with a space at an end. */
function runKeyOf(message: Message | undefined): 'bare' | 'tokens' | undefined {
  if (!message?.parts?.length) return 'bare';
  const text = message.parts.length === 1 ? message.parts[0]!.text : undefined;
  return text !== undefined && text.length <= MAX_TOKEN_LENGTH && !SEVERAL_WORDS.test(text) ? 'tokens' : undefined;
}

/** After a pause, a word that would be glued to the last one is a new remark, such as "Searching" after "Thinking". */
function startsAfresh({ time, parts }: TimelineEvent, last: TimelineEvent | undefined): boolean {
  if (!last || time - last.time < TOKEN_PAUSE_MILLISECONDS) return false;
  return /^\p{L}/u.test(parts[0]!.text!) && /\S$/.test(last.parts[0]!.text!);
}
