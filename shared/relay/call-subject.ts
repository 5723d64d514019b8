import type { Call } from '../fold/exchange';
import type { Message } from '../protocol/model';

/** What a request is about, whichever operation it is. */
export interface Subject {
  taskId?: string;
  contextId?: string;
  /** Equal for two requests that ask the same, whatever their message ids. */
  content: string;
}

const MAX_CONTENT = 4096;

export function messageIn({ params }: Pick<Call, 'params'>): Message | undefined {
  return params.message as Message | undefined;
}

export function subjectOf(call: Pick<Call, 'params' | 'operation'>): Subject {
  const { params, operation } = call;
  const message = messageIn(call);
  const text = (value: unknown): string | undefined => (typeof value === 'string' && value ? value : undefined);
  if (!message) {
    const taskId = operation?.includes('Config') ? params.taskId : params.id;
    return { taskId: text(taskId), content: text(params.pageToken) ?? '' };
  }
  const said = (message.parts ?? []).map((part) => part.text ?? part.data ?? part.url ?? part.filename ?? '');
  return {
    taskId: text(message.taskId),
    contextId: text(message.contextId),
    content: JSON.stringify(said).slice(0, MAX_CONTENT),
  };
}
