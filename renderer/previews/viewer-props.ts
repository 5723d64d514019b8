import type { Choice } from '../../shared/media/choose-view';
import type { Source } from './source';

export interface ViewerProps {
  source: Source;
  choice: Choice;
  /** The most bytes to read. */
  limit: number;
  /** Chunks are still arriving. */
  growing: boolean;
  /** Take the natural height instead of the parent's. */
  compact: boolean;
  pointer?: string;
  /** A place in the preview's bar for the viewer's own buttons. */
  tools: HTMLElement | null;
}
