import type { ComponentType, ReactNode } from 'react';
import type { ViewId } from '../../shared/media/views';
import { Pending } from '../ui';
import { useAwaited } from './use-awaited';
import type { ViewerProps } from './viewer-props';

type Load = () => Promise<{ default: ComponentType<ViewerProps> }>;

const source: Load = () => import('./viewers/source-viewer');
const json: Load = () => import('./viewers/json-viewer');
const table: Load = () => import('./viewers/table-viewer');
const player: Load = () => import('./viewers/player-viewer');

const VIEWERS: Record<ViewId, Load> = {
  text: () => import('./viewers/text-viewer'),
  markdown: () => import('./viewers/markdown-viewer'),
  json,
  'json-source': source,
  jsonl: json,
  csv: table,
  tsv: table,
  html: () => import('./viewers/html-viewer'),
  xml: source,
  yaml: source,
  source,
  diff: () => import('./viewers/diff-viewer'),
  svg: () => import('./viewers/svg-viewer'),
  image: () => import('./viewers/image-viewer'),
  audio: player,
  video: player,
  pdf: () => import('./viewers/pdf-viewer'),
  wire: () => import('./viewers/wire-viewer'),
  hex: () => import('./viewers/hex-viewer'),
};

/** Loads into state, because React would hold a `lazy` viewer back for 300 ms. Another view needs another key. */
export function Viewer(props: ViewerProps): ReactNode {
  const { value: module, error } = useAwaited(props.choice.view, (view) => VIEWERS[view]());
  return module ? <module.default {...props} /> : <Pending error={error} />;
}

// Most replies need one of these, so they load once start-up is over. A failure shows when one is used.
setTimeout(() => void Promise.allSettled([VIEWERS.text(), VIEWERS.markdown(), VIEWERS.json()]), 2000);
