import type { RowFilter } from '../api/recordings';
import type { Run, Timeline, TimelineEvent } from '../fold/timeline';
import type { Row, RowPage } from '../recording/views';
import { countUpTo } from '../sorted';
import { describeRow } from './describe-row';

/** How far a run has been searched. `tail` lets a phrase match across chunks. */
interface Search {
  scanned: number;
  tail: string;
  hits: TimelineEvent[];
}

/** The timeline's rows under one filter. It takes in only what is new each time that it is asked. */
export class RowList {
  private matches: Run[] = [];
  private scannedRuns = 0;
  private scannedEvents = 0;
  private readonly searches = new Map<Run, Search>();
  private readonly needle: string;

  constructor(
    private readonly timeline: Timeline,
    private readonly filter: RowFilter,
  ) {
    this.needle = (filter.search ?? '').toLowerCase();
  }

  page(expanded: readonly number[], from: number | 'end', limit: number): RowPage {
    const { runs, open, total } = this.layout(expanded);
    const offset = from === 'end' ? Math.max(0, total - limit) : from;
    const rows: Row[] = [];
    for (let position = offset; position < Math.min(total, offset + limit); position++) {
      const above = open[countUpTo(open, position, (entry) => entry.position) - 1];
      const member = above?.members[position - above.position - 1];
      if (member) rows.push({ ...describeRow(member), nested: true });
      else {
        const run = runs[position - (above && above.position < position ? above.rowsAdded : (above?.rowsBefore ?? 0))]!;
        rows.push({ ...describeRow(run.events[0]!, run), expanded: above?.position === position });
      }
    }
    return { total, offset, rows };
  }

  locate(expanded: readonly number[], index: number): { position: number; run: number } | undefined {
    const { events } = this.timeline;
    // The request of a poll has no row of its own, so its reply stands in.
    const event = events[index]?.run ? events[index] : events[index + 1];
    const { runs, open } = this.layout(expanded);
    const at = event?.run ? indexOfRun(runs, event.run) : -1;
    if (!event?.run || at < 0) return undefined;
    const above = open.findLast((entry) => entry.at <= at);
    const run = event.run.events[0]!.index;
    if (above?.at !== at) return { position: at + (above?.rowsAdded ?? 0), run };
    return { position: above.position + countUpTo(above.members, event.index, (member) => member.index), run };
  }

  private layout(expanded: readonly number[]): { runs: Run[]; open: OpenRun[]; total: number } {
    const runs = this.currentRuns();
    let rowsAdded = 0;
    const open = [...new Set(expanded.map((index) => this.timeline.events[index]?.run))]
      .flatMap((run) => (run && run.events.length > 1 ? { run, at: indexOfRun(runs, run) } : []))
      .filter(({ at }) => at >= 0)
      .sort((a, b) => a.at - b.at)
      .map(({ run, at }): OpenRun => {
        const hits = this.searches.get(run)?.hits;
        const members = hits?.length ? hits : run.events;
        const rowsBefore = rowsAdded;
        rowsAdded += members.length;
        return { at, position: at + rowsBefore, members, rowsBefore, rowsAdded };
      });
    return { runs, open, total: runs.length + rowsAdded };
  }

  private currentRuns(): Run[] {
    const { runs, events } = this.timeline;
    if (!this.filter.kinds && !this.filter.sources && !this.needle) return runs;
    if (!this.needle) {
      for (; this.scannedRuns < runs.length; this.scannedRuns++) {
        if (this.passes(runs[this.scannedRuns]!)) this.matches.push(runs[this.scannedRuns]!);
      }
      return this.matches;
    }
    for (; this.scannedEvents < events.length; this.scannedEvents++) {
      const { run } = events[this.scannedEvents]!;
      if (run && this.passes(run) && this.search(run) && indexOfRun(this.matches, run) < 0) {
        this.matches.splice(countUpTo(this.matches, run.index, byIndex), 0, run);
      }
    }
    return this.matches;
  }

  private passes({ events: [first] }: Run): boolean {
    const { kinds, sources } = this.filter;
    return (kinds?.includes(first!.kind) ?? true) && (sources?.includes(first!.exchange.request.source) ?? true);
  }

  /** Whether the row's own words, or a part of it not searched before, hold the phrase. */
  private search(run: Run): boolean {
    const search = this.searches.get(run) ?? { scanned: 0, tail: '', hits: [] };
    const known = search.hits.length;
    const inWords = search.scanned === 0 && wordsOf(describeRow(run.events[0]!, run)).includes(this.needle);
    for (; search.scanned < run.events.length; search.scanned++) {
      const event = run.events[search.scanned]!;
      const text = search.tail + searchableText(event);
      if (text.includes(this.needle)) search.hits.push(event);
      search.tail = this.needle.length > 1 ? text.slice(1 - this.needle.length) : '';
    }
    if (run.events.length > 1) this.searches.set(run, search);
    return inWords || search.hits.length > known;
  }
}

interface OpenRun {
  /** Its place among the runs, and among the rows. */
  at: number;
  position: number;
  members: TimelineEvent[];
  /** Member rows of the open runs above it, without and with its own. */
  rowsBefore: number;
  rowsAdded: number;
}

function byIndex(run: Run): number {
  return run.index;
}

function indexOfRun(runs: Run[], run: Run): number {
  const at = countUpTo(runs, run.index, byIndex) - 1;
  return runs[at] === run ? at : -1;
}

function wordsOf({ label, title, detail, state, finding }: Row): string {
  return [label, title, detail, state, finding?.rule, finding?.message].join('\n').toLowerCase();
}

function searchableText({ parts }: TimelineEvent): string {
  let text = '';
  for (const part of parts) text += part.text ?? part.url ?? (part.data === undefined ? '' : JSON.stringify(part.data));
  return text.toLowerCase();
}
