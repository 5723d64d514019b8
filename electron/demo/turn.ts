import { randomUUID } from 'node:crypto';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { Message, Part, Task, TaskArtifactUpdateEvent, TaskStatus, TaskStatusUpdateEvent } from '@a2a-js/sdk';
import { AgentEvent, type ExecutionEventBus, type RequestContext } from '@a2a-js/sdk/server';

export type State =
  'SUBMITTED' | 'WORKING' | 'INPUT_REQUIRED' | 'AUTH_REQUIRED' | 'COMPLETED' | 'FAILED' | 'CANCELED' | 'REJECTED';

/** A part as 1.0 JSON, except that `raw` is bytes. */
export type PartInit = { mediaType?: string; filename?: string; metadata?: object } & (
  { text: string } | { raw: Uint8Array } | { url: string } | { data: unknown }
);

export interface ArtifactInit {
  artifactId: string;
  name?: string;
  description?: string;
  parts: (PartInit | Part)[];
}

/** One answer to one message: publishes the SDK's events with the ids filled in. */
export class Turn {
  private readonly stopper = new AbortController();

  constructor(
    readonly request: RequestContext,
    private readonly bus: ExecutionEventBus,
  ) {}

  /** The text parts of the user's message. */
  get text(): string {
    return textOf(this.request.userMessage);
  }

  get stopped(): boolean {
    return this.stopper.signal.aborted;
  }

  /** Publishes the task, which must precede any update (§3.1.2). */
  open(): void {
    const { task, taskId, contextId, userMessage } = this.request;
    const status = TaskStatus.fromJSON(this.statusJson(task ? 'WORKING' : 'SUBMITTED'));
    const base = task ?? { ...Task.fromJSON({ id: taskId, contextId }), history: [userMessage] };
    this.bus.publish(AgentEvent.task({ ...base, status }));
  }

  /** Answers with a message and no task. */
  reply(text: string): void {
    this.bus.publish(AgentEvent.message(Message.fromJSON({ ...this.messageJson(text), taskId: undefined })));
  }

  /** `changes` overrides members of the status, as 1.0 JSON. */
  status(state: State, text?: string, changes?: object): void {
    const status = { ...this.statusJson(state, text), ...changes };
    this.bus.publish(AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON({ ...this.ids, status })));
  }

  artifact({ parts, ...artifact }: ArtifactInit, chunk: { append?: boolean; lastChunk?: boolean } = WHOLE): void {
    const event = TaskArtifactUpdateEvent.fromJSON({ ...this.ids, artifact, ...chunk });
    event.artifact!.parts = parts.map(toPart);
    this.bus.publish(AgentEvent.artifactUpdate(event));
  }

  /** Sends an artifact as `count` chunks. With no `pauseMs` they go as fast as the SDK takes them. */
  async chunks(
    artifact: Omit<ArtifactInit, 'parts'>,
    count: number,
    partAt: (index: number) => PartInit,
    pauseMs = 0,
  ): Promise<void> {
    for (let index = 0; index < count; index++) {
      const head = index === 0 ? artifact : { artifactId: artifact.artifactId };
      this.artifact({ ...head, parts: [partAt(index)] }, { append: index > 0, lastChunk: index === count - 1 });
      if (pauseMs > 0 || index % 64 === 63) await this.pause(pauseMs);
    }
  }

  /** Rejects once the turn is stopped. */
  async pause(ms: number): Promise<void> {
    const { signal } = this.stopper;
    await (ms > 0 ? setTimeout(ms, undefined, { signal }) : setImmediate(undefined, { signal }));
  }

  stop(): void {
    this.stopper.abort();
  }

  private get ids(): { taskId: string; contextId: string } {
    return { taskId: this.request.taskId, contextId: this.request.contextId };
  }

  private messageJson(text: string): object {
    return { ...this.ids, messageId: randomUUID(), role: 'ROLE_AGENT', parts: [{ text }] };
  }

  private statusJson(state: State, text?: string): object {
    const message = text === undefined ? undefined : this.messageJson(text);
    return { state: `TASK_STATE_${state}`, message, timestamp: new Date().toISOString() };
  }
}

const WHOLE = { lastChunk: true };

export function textOf(message: Message | undefined): string {
  return (message?.parts ?? []).flatMap(({ content }) => (content?.$case === 'text' ? [content.value] : [])).join('\n');
}

function toPart(part: PartInit | Part): Part {
  if ('content' in part) return part;
  if (!('raw' in part)) return Part.fromJSON(part as object);
  const { raw, ...rest } = part;
  return { ...Part.fromJSON(rest), content: { $case: 'raw', value: Buffer.from(raw) } };
}
