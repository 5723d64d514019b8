import type { StreamResponse } from './model';

export function taskIdOf(payload: StreamResponse): string | undefined {
  return (payload.artifactUpdate ?? payload.statusUpdate)?.taskId ?? payload.task?.id ?? payload.message?.taskId;
}
