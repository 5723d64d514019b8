import type { Source } from '../recording/frame';

/**
 * One ordered account of a task: a stream, a single reply, or all deliveries to one push config. Lanes overlap and lag
 * behind each other, so what they say is merged rather than added up.
 */
export interface Lane {
  source: Source;
  /** Event indexes. A push lane never closes. */
  openedAt: number;
  closedAt: number;
}

export function openLane(source: Source, event: number): Lane {
  return { source, openedAt: event, closedAt: Infinity };
}
