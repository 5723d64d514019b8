import type { ViewId } from './views';

export interface Format {
  view: ViewId;
  /** The highlighter's name for the source. */
  language?: string;
}

/** Subtypes, without `x-`, and file extensions share one list, since they rarely mean different things. */
const NAMED: [Format, names: string][] = [
  [{ view: 'text' }, 'plain txt text log'],
  [{ view: 'wire' }, 'event-stream'],
  [{ view: 'markdown', language: 'markdown' }, 'markdown md mdx'],
  [{ view: 'json', language: 'json' }, 'json geojson har ipynb'],
  [{ view: 'jsonl', language: 'json' }, 'jsonl ndjson jsonlines json-lines'],
  [{ view: 'csv' }, 'csv comma-separated-values'],
  [{ view: 'tsv' }, 'tsv tab-separated-values'],
  [{ view: 'html', language: 'xml' }, 'html htm xhtml xhtml+xml'],
  [{ view: 'svg', language: 'xml' }, 'svg svg+xml'],
  [{ view: 'xml', language: 'xml' }, 'xml xsd xsl rss atom'],
  [{ view: 'yaml', language: 'yaml' }, 'yaml yml'],
  [{ view: 'diff' }, 'diff patch'],
  [{ view: 'pdf' }, 'pdf'],
  [{ view: 'image' }, 'png jpg jpeg gif webp avif bmp ico'],
  [{ view: 'audio' }, 'wav mp3 ogg oga opus flac m4a aac'],
  [{ view: 'video' }, 'mp4 webm mov mkv ogv'],
];

const LANGUAGES = {
  bash: 'sh zsh shellscript',
  c: 'h csrc',
  cpp: 'cc hpp c++ c++src',
  csharp: 'cs',
  css: '',
  go: '',
  graphql: 'gql',
  ini: 'toml',
  java: 'java-source',
  javascript: 'js mjs cjs jsx ecmascript',
  kotlin: 'kt',
  lua: '',
  makefile: 'mk',
  perl: 'pl',
  php: 'httpd-php',
  python: 'py script.python python-code',
  r: '',
  ruby: 'rb',
  rust: 'rs rustsrc',
  scss: '',
  sql: '',
  swift: '',
  typescript: 'ts tsx',
};

const SOURCES = Object.entries(LANGUAGES).map(([language, names]): [Format, string] => [
  { view: 'source', language },
  `${language} ${names}`.trim(),
]);

const FORMATS = new Map(
  [...NAMED, ...SOURCES].flatMap(([format, names]) => names.split(' ').map((name) => [name, format] as const)),
);

export function formatOfType(essence: string): Format | undefined {
  const [type, subtype = ''] = essence.split('/');
  if (type === 'audio' || type === 'video') return { view: type };
  const named = FORMATS.get(subtype.replace(/^x-/, ''));
  if (type === 'image') return named?.view === 'svg' ? named : { view: 'image' };
  // RFC 6838 §4.2.8: a suffix such as +json names the underlying syntax.
  const suffixed = FORMATS.get(subtype.slice(subtype.lastIndexOf('+') + 1));
  return named ?? suffixed ?? (type === 'text' ? { view: 'text' } : undefined);
}

export function formatOfName(filename: string): Format | undefined {
  const dot = filename.lastIndexOf('.');
  return dot < 0 ? undefined : FORMATS.get(filename.slice(dot + 1).toLowerCase());
}
