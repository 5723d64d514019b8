import { toText } from '../../bytes';
import type { Exchange } from '../../fold/exchange';
import type { Run } from '../../fold/timeline';
import { formatBytes, formatCount, formatDuration } from '../../format';
import { inert } from '../../inert';
import { readJsonBody } from '../../protocol/json-body';
import { essenceOf, type Header } from '../../protocol/wire';
import type { Content } from '../../recording/views';
import { ruleOf } from '../../rules/catalogue';
import type { Finding } from '../../rules/finding';
import { describeRow } from '../../views/describe-row';
import type { RecordingViews } from '../../views/recording-views';
import { summarize } from '../../views/summary';
import { arrowOf, describeRemoved, factsOf, headingOf, type ReportSource } from './facts';
import { PAGE_STYLE } from './page-style';

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'";
const IMAGE = /^image\/(?:png|jpeg|gif|webp|avif|svg\+xml)$/;
const TEXT = /^text\/|json|xml|yaml/;
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** A browser lays out only the groups that are open, so a long list stays quick. */
const GROUP = 500;
const MOST = { jsonBytes: 20_000, contentBytes: 2e6, detailedRows: 2000, embeddedBytes: 30e6 };

/** One file that shows recordings in any browser. It holds no script and can load nothing. */
export function* offlinePage({ recordings, removed, createdBy, maskText }: ReportSource): Generator<string> {
  const escape = (text: string): string => inert(maskText(text)).replace(/[&<>"]/g, (found) => ENTITIES[found]!);
  const { agentName, title } = summarize(recordings[0]!.fold);
  yield `<!doctype html>\n<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width"><title>${escape(`${agentName}: ${title}`)}</title>
<style>${PAGE_STYLE}</style></head><body><main>\n`;
  const room = { bytes: MOST.embeddedBytes };
  for (const [index, views] of recordings.entries()) yield* new Section(views, `r${index}-`, escape, room).html();
  const masked = removed.length > 0 ? ` Removed: ${escape(describeRemoved(removed))}.` : '';
  yield `</main><footer>Recorded with ${createdBy}.${masked}</footer></body></html>\n`;
}

class Section {
  constructor(
    private readonly views: RecordingViews,
    private readonly idPrefix: string,
    private readonly escape: (text: string) => string,
    /** For contents and JSON, in the whole page. */
    private readonly room: { bytes: number },
  ) {}

  *html(): Generator<string> {
    const { escape, views } = this;
    const { info, problem, findings, timeline, artifacts, exchanges } = views.fold;
    yield `<h1>${escape(summarize(views.fold).title)}</h1>\n<dl>`;
    for (const [name, value] of factsOf(views.fold)) yield `<dt>${name}</dt><dd>${escape(value)}</dd>`;
    yield '</dl>\n';
    if (problem) yield `<article class="error"><p>${escape(problem.message)}</p></article>\n`;
    yield* this.list('Findings', findings.all(), (finding) => this.finding(finding));
    yield* this.list('Timeline', timeline.runs, (run) => this.row(run));
    yield* this.list('Artifacts', artifacts, ({ id, shown }, index) => {
      const contents = views.contents.ofArtifact(shown).map((content) => this.content(content));
      return opening(`<b>${escape(shown.header.name ?? id)}</b>`, contents.join(''), index < 3 ? ' open' : '');
    });
    yield* this.list('Wire', exchanges, (exchange) => this.exchange(exchange));
    if (info.card) yield `<h2>Agent card</h2>${opening(escape(info.agentName), this.json(info.card))}`;
  }

  private *list<Item>(title: string, items: Item[], html: (item: Item, index: number) => string): Generator<string> {
    if (items.length > 0) yield `<h2>${title}</h2>\n`;
    for (let from = 0; from < items.length; from += GROUP) {
      const group = items.slice(from, from + GROUP).map((item, index) => html(item, from + index));
      const range = `${formatCount(from + 1)} to ${formatCount(from + group.length)}`;
      yield items.length > GROUP ? opening(range, group.join(''), from === 0 ? ' open' : '') : group.join('');
    }
  }

  private finding({ rule, level, message, pointer, count, event }: Finding): string {
    const { escape } = this;
    const { title, why, fix, clause } = ruleOf(rule);
    const run = this.views.fold.timeline.events[event ?? -1]?.run;
    const where = [rule, clause, pointer && `at ${pointer}`, count > 1 && formatCount(count, 'time')].filter(Boolean);
    const link = run ? ` · <a href="#${this.idPrefix}${run.index}">Show in the timeline</a>` : '';
    return `<article class="${level}"><h3><span class="${level}">${level}</span> ${escape(title)}</h3>
<p>${escape(message)}</p><p>${escape(why)} <b>Fix:</b> ${escape(fix)}</p>
<p><small>${escape(where.join(' · '))}${link}</small></p></article>\n`;
  }

  private row(run: Run): string {
    const { escape } = this;
    const row = describeRow(run.events[0]!, run);
    const { finding } = row;
    const line = [
      `<time>${formatDuration(row.time)}</time><b class="${row.state ?? row.kind}">${arrowOf(row)} ${headingOf(row)}</b>`,
      finding && `<code class="${finding.level}">${finding.rule}</code>`,
      escape(row.title),
      row.detail && `<small>${escape(row.detail)}</small>`,
    ]
      .filter(Boolean)
      .join(' ');
    const id = finding || run.events.some((event) => event.findings) ? ` id="${this.idPrefix}${run.index}"` : '';
    const last = this.views.fold.timeline.runs.length - 1;
    const detailed = Math.min(run.index, last - run.index) < MOST.detailedRows / 2 || (id && this.room.bytes > 0);
    const body = detailed && this.details(run);
    return body ? opening(line, body, id) : `<div class="row"${id}>${line}</div>\n`;
  }

  /** The JSON of the first event and of the first with a finding, then a line for each member of a run. */
  private details({ events }: Run): string {
    const { contents } = this.views;
    const shown = new Set([events[0]!, events.find((event) => event.findings) ?? events[0]!]);
    const documents = [...shown].map((event) => {
      const json = this.room.bytes > 0 && event.end - event.start < MOST.contentBytes && contents.jsonOf(event);
      if (!json) return '';
      this.room.bytes -= Math.min(json.size, MOST.jsonBytes);
      return this.json(toText(contents.read(json.ref, 0, MOST.jsonBytes))) + cutNote(json.size, MOST.jsonBytes);
    });
    if (events.length === 1) return documents.join('');
    const lines = events.map((event) => `${formatDuration(event.time).padStart(8)}  ${describeRow(event).title}`);
    const groups: string[] = [];
    for (let from = 0; from < lines.length; from += 4 * GROUP) {
      const group = lines.slice(from, from + 4 * GROUP);
      const range = `Events ${formatCount(from + 1)} to ${formatCount(from + group.length)}`;
      groups.push(opening(range, this.block(group.join('\n'))));
    }
    return documents.join('') + groups.join('');
  }

  private content({ ref, kind, mediaType, filename, url, size }: Content): string {
    const about = [filename, mediaType, url ?? formatBytes(size)].filter(Boolean).join(' · ');
    const caption = `<p><small>${this.escape(about)}</small></p>`;
    const type = essenceOf(mediaType);
    const isImage = kind === 'raw' && IMAGE.test(type) && size <= MOST.contentBytes;
    if (size === 0) return caption;
    if (this.room.bytes <= 0 || (kind === 'raw' && !isImage && !TEXT.test(type))) return caption + cutNote(size, 0);
    const bytes = this.views.contents.read(ref, 0, MOST.contentBytes);
    this.room.bytes -= bytes.length;
    if (isImage)
      return `${caption}<img alt="${this.escape(filename ?? type)}" src="data:${type};base64,${bytes.toBase64()}">`;
    const text = toText(bytes);
    return caption + (kind === 'data' ? this.json(text) : this.block(text)) + cutNote(size, MOST.contentBytes);
  }

  private exchange({ request, response, trailers, failure, timing, call }: Exchange): string {
    const lines = (headers: Header[] = []): string[] => headers.map(([name, value]) => `${name}: ${value}`);
    const target = `${request.method} ${request.url}`;
    const answer = [String(response?.status ?? ''), ...lines(response?.headers), ...lines(trailers), failure?.message];
    const line = `<time>${formatDuration(timing.start)}</time><b>${call?.operation ?? request.source}</b>`;
    return opening(
      `${line} ${this.escape(target)} <small>${response?.status ?? ''}</small>`,
      this.block([target, ...lines(request.headers)].join('\n')) + this.block(answer.filter(Boolean).join('\n')),
    );
  }

  private json(text: string): string {
    const { json } = readJsonBody(text);
    return this.block(json === undefined ? text : JSON.stringify(json, null, 2));
  }

  private block(text: string): string {
    return text && `<pre tabindex="0">${this.escape(text)}</pre>`;
  }
}

function opening(summary: string, body: string, attributes = ''): string {
  return `<details${attributes}><summary>${summary}</summary>${body}</details>\n`;
}

function cutNote(size: number, shown: number): string {
  return size > shown ? `<p><small>${formatBytes(size - shown)} not shown here. The trace has it all.</small></p>` : '';
}
