import { openTab } from '../app/tab-store';

export interface ComparisonData {
  before: string;
  after: string;
}

export function openComparison(data: ComparisonData): void {
  openTab<ComparisonData>({ kind: 'comparison', key: [data.before, data.after].sort().join(), data });
}
