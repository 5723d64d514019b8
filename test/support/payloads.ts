/** StreamResponses about one task, in 1.0 JSON. States are written as people write them. */
export const IDS = { taskId: 'task-1', contextId: 'context-1' };

let messages = 0;

export function agentMessage(text: string, more: object = {}) {
  return { messageId: `said-${++messages}`, role: 'ROLE_AGENT', ...IDS, parts: [{ text }], ...more };
}

export function statusOf(state: string, text?: string, more: object = {}) {
  const name = `TASK_STATE_${state.toUpperCase().replace('-', '_')}`;
  return { state: name, message: text === undefined ? undefined : agentMessage(text), ...more };
}

export function task(state: string, more: object = {}) {
  return { task: { id: IDS.taskId, contextId: IDS.contextId, status: statusOf(state), ...more } };
}

export function status(state: string, text?: string, more: object = {}) {
  return { statusUpdate: { ...IDS, status: statusOf(state, text, more) } };
}

export function artifact(parts: string | object[], artifactId = 'answer') {
  return { artifactId, parts: typeof parts === 'string' ? [{ text: parts }] : parts };
}

/** The first piece of an artifact, or a replacement. */
export function chunk(parts: string | object[], flags: object = {}, artifactId = 'answer') {
  return { artifactUpdate: { ...IDS, artifact: artifact(parts, artifactId), ...flags } };
}

export function appended(parts: string | object[], flags: object = {}, artifactId = 'answer') {
  return chunk(parts, { append: true, ...flags }, artifactId);
}

/** The text of a `--json` task's artifacts. */
export function artifactTexts(result: { task?: any }): string[] {
  return (result.task?.artifacts ?? []).map((each: any) => each.parts.map((part: any) => part.text ?? '').join(''));
}
