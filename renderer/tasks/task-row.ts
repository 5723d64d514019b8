import { excerpt } from '../../shared/format';
import type { Json } from '../../shared/json/json';
import type { TaskStatus } from '../../shared/protocol/model';
import { stateOf, type State } from '../../shared/protocol/states';
import { valueAt, type Path } from '../composer/draft/json-path';
import { textOf } from '../composer/draft/params';

export interface TaskRow {
  id: string;
  contextId: string;
  state: State;
  timestamp: string;
  /** The status message, or else how the task began. */
  text: string;
  artifacts: number;
}

export function taskRowOf(task: Json): TaskRow {
  const text = (path: Path): string => textOf(valueAt(task, path));
  const list = (path: Path): Json[] => [valueAt(task, path)].filter(Array.isArray).flat() as Json[];
  const textOfMessage = (path: Path): string =>
    list([...path, 'parts'])
      .map((part) => textOf(valueAt(part, ['text'])))
      .join(' ');
  return {
    id: text(['id']),
    contextId: text(['contextId']),
    state: stateOf(valueAt(task, ['status']) as TaskStatus | undefined),
    timestamp: text(['status', 'timestamp']),
    text: excerpt(textOfMessage(['status', 'message'])) || excerpt(textOfMessage(['history', 0])),
    artifacts: list(['artifacts']).length,
  };
}
