const MB = 1_000_000;

interface View {
  label: string;
  /** The most bytes that the viewer reads. */
  limit: number;
  /** What takes over past the limit. A viewer without one shows the start. */
  fallback?: 'source' | 'hex';
  binary?: true;
}

const TABLE = {
  text: { label: 'Plain text', limit: 16 * MB },
  markdown: { label: 'Markdown', limit: 16 * MB },
  json: { label: 'JSON tree', limit: 32 * MB },
  'json-source': { label: 'JSON source', limit: 16 * MB },
  jsonl: { label: 'JSON Lines', limit: 32 * MB },
  csv: { label: 'CSV table', limit: 16 * MB },
  tsv: { label: 'TSV table', limit: 16 * MB },
  html: { label: 'HTML page', limit: MB, fallback: 'source' },
  xml: { label: 'XML', limit: 16 * MB },
  yaml: { label: 'YAML', limit: 16 * MB },
  source: { label: 'Source code', limit: 16 * MB },
  diff: { label: 'Diff', limit: 16 * MB },
  svg: { label: 'SVG image', limit: 4 * MB, fallback: 'source' },
  image: { label: 'Image', limit: 128 * MB, fallback: 'hex', binary: true },
  audio: { label: 'Audio', limit: 256 * MB, fallback: 'hex', binary: true },
  video: { label: 'Video', limit: 256 * MB, fallback: 'hex', binary: true },
  pdf: { label: 'PDF', limit: 128 * MB, fallback: 'hex', binary: true },
  wire: { label: 'Raw text', limit: 16 * MB },
  hex: { label: 'Hex', limit: Infinity, binary: true },
} satisfies Record<string, View>;

export type ViewId = keyof typeof TABLE;
export const VIEWS: Record<ViewId, View> = TABLE;
export const VIEW_IDS = Object.keys(VIEWS) as ViewId[];
