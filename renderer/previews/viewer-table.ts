import { lazy, type ComponentType } from 'react';
import type { ViewId } from '../../shared/media/views';
import type { ViewerProps } from './viewer-props';

const source = lazy(() => import('./viewers/source-viewer'));
const json = lazy(() => import('./viewers/json-viewer'));
const table = lazy(() => import('./viewers/table-viewer'));
const player = lazy(() => import('./viewers/player-viewer'));

export const VIEWERS: Record<ViewId, ComponentType<ViewerProps>> = {
  text: lazy(() => import('./viewers/text-viewer')),
  markdown: lazy(() => import('./viewers/markdown-viewer')),
  json,
  'json-source': source,
  jsonl: json,
  csv: table,
  tsv: table,
  html: lazy(() => import('./viewers/html-viewer')),
  xml: source,
  yaml: source,
  source,
  diff: lazy(() => import('./viewers/diff-viewer')),
  svg: lazy(() => import('./viewers/svg-viewer')),
  image: lazy(() => import('./viewers/image-viewer')),
  audio: player,
  video: player,
  pdf: lazy(() => import('./viewers/pdf-viewer')),
  wire: lazy(() => import('./viewers/wire-viewer')),
  hex: lazy(() => import('./viewers/hex-viewer')),
};
