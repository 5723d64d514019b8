import { Bug, FileArchive, FileJson, Globe, type LucideIcon } from 'lucide-react';
import type { ExportFormat } from '../../shared/traces/trace';

export const FORMATS: Record<ExportFormat, { label: string; icon: LucideIcon; about: string }> = {
  a2atrace: { label: 'Trace', icon: FileArchive, about: 'Every frame with its timing, to reopen, compare and replay.' },
  md: {
    label: 'Bug report',
    icon: Bug,
    about: 'Markdown for an issue: steps, findings and a command to reproduce it.',
  },
  html: { label: 'Web page', icon: Globe, about: 'One offline file that shows the timeline in any browser.' },
  har: { label: 'HAR', icon: FileJson, about: 'HAR 1.2, for browser tools and proxies.' },
};
