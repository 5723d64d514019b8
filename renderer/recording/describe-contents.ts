import {
  File,
  FileBraces,
  FileCode,
  FileImage,
  FileMusic,
  FilePlay,
  FileSpreadsheet,
  FileText,
  Link,
  type LucideIcon,
} from 'lucide-react';
import { formatBytes } from '../../shared/format';
import type { Content } from '../../shared/recording/views';

const ICONS: [type: RegExp, icon: LucideIcon][] = [
  [/^url/, Link],
  [/ image\//i, FileImage],
  [/ audio\//i, FileMusic],
  [/ video\//i, FilePlay],
  [/csv|tab-separated/i, FileSpreadsheet],
  [/^data|json/i, FileBraces],
  [/ml\b|script|\/x-/i, FileCode],
  [/text|pdf/i, FileText],
];

export function iconOf(content: Content | undefined): LucideIcon {
  const about = `${content?.kind} ${content?.mediaType}`;
  return ICONS.find(([type]) => type.test(about))?.[1] ?? File;
}

/** A link has no size until it is fetched. */
export function sizeLabel(contents: Content[]): string {
  if (contents.length > 0 && contents.every(({ kind }) => kind === 'url')) return 'link';
  return formatBytes(contents.reduce((sum, { size }) => sum + size, 0));
}
