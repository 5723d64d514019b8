import type { StartedCall } from '../../electron/calls/calls';
import type { Core } from '../../electron/engine/core';
import type { CallRequest } from '../../shared/api/calls';
import type { Message, Task } from '../../shared/protocol/model';
import type { Operation } from '../../shared/protocol/wire';
import type { Source } from '../../shared/recording/frame';
import type { Row } from '../../shared/recording/views';
import type { Finding } from '../../shared/rules/finding';

/** What `--json` prints. */
export interface Answer {
  task?: Task;
  message?: Message;
  card?: { name?: string; skills?: unknown[] };
  result?: Record<string, unknown>;
  error?: { name: string; message: string };
  findings: Finding[];
}

export type Target = Omit<CallRequest, 'operation' | 'params'>;

/** Calls one interface of one agent through the engine, and keeps every finding. */
export class Caller {
  readonly findings = new Map<string, string>();

  constructor(
    private readonly core: Core,
    readonly target: Target,
  ) {}

  start(operation: Operation, params: object, more?: Partial<CallRequest>): Promise<StartedCall> {
    return this.core.calls.start({
      ...this.target,
      timeoutSeconds: 40,
      operation,
      params: JSON.stringify(params),
      ...more,
    });
  }

  async finish({ recordingId, exchange, done }: StartedCall): Promise<Answer> {
    await done;
    const answer = JSON.parse(await this.core.recorder.outcomeJson(recordingId, exchange)) as Answer;
    for (const { rule, message } of answer.findings) this.findings.set(rule, message);
    return answer;
  }

  async call(operation: Operation, params: object, more?: Partial<CallRequest>): Promise<Answer> {
    return this.finish(await this.start(operation, params, more));
  }

  /** The events that the agent has sent to a call so far by one route, without refused or repeated deliveries. */
  async events({ recordingId }: StartedCall, source: Source): Promise<Row[]> {
    const filter = { sources: [source], kinds: ['task' as const, 'status' as const, 'artifact' as const] };
    const { rows } = await this.core.recorder.rows(recordingId, filter, 0, 100);
    return rows.filter((row) => !row.mark);
  }
}

export function say(text: string, ids?: { taskId?: string; contextId?: string }): { message: object } {
  return { message: { ...ids, parts: [{ text }] } };
}

export function textOf(parts: { text?: string }[] = []): string {
  return parts.map((part) => part.text ?? '').join('');
}
