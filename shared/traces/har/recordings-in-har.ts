import { excerpt, formatCount } from '../../format';
import { isJsonObject } from '../../json/json';
import type { Frame } from '../../recording/frame';
import { messageOf, UserError } from '../../user-error';
import { FrameChecker } from '../frame-checker';
import { TRACE_LIMITS } from '../limits';
import { checked, tooLarge } from '../refusals';
import type { TraceInfo } from '../trace';
import {
  bodiesOf,
  foreignFrames,
  lacksRequestBody,
  ownFrames,
  type Bodies,
  type DecodeBase64,
  type EntryFrame,
} from './entry-frames';
import { harEntry, harLog, type HarEntry } from './har-schema';
import { recogniseEntry, type Recognised } from './recognise-entry';

interface Entry {
  number: number;
  har: HarEntry;
  bodies: Bodies;
  as?: Recognised;
}

interface Recorded {
  info: TraceInfo;
  frames: Frame[];
}

/** One recording for each agent that a HAR file calls. `others` is the rest of its traffic. */
export function recordingsInHar(
  text: string,
  decodeBase64: DecodeBase64,
): { createdBy: string; recordings: Recorded[]; others: Frame[][] } {
  const { creator, pages, entries: listed } = checked(harLog, logIn(text), 'its log');
  const entries = listed.map((json, index): Entry => {
    const har = checked(harEntry, json, `entry ${index + 1}`);
    return { number: index + 1, har, bodies: bodiesOf(har, decodeBase64) };
  });
  const ownPages = new Map(pages?.map((page) => [page.id, page['_recording']]));
  const isOwn = ({ har }: Entry): boolean => !!(har['_frames'] && ownPages.get(har.pageref));
  const foreign = entries
    .filter((entry) => !isOwn(entry))
    .sort((a, b) => a.har.startedDateTime - b.har.startedDateTime);
  for (const entry of foreign) entry.as = recogniseEntry(entry.har, entry.bodies);
  const baseOf = ({ as }: Entry): string | undefined => (as?.source === 'card' ? undefined : as?.baseUrl);
  const bases = new Set(foreign.filter(({ as }) => as?.source !== 'card' && as?.certain).map(baseOf));
  const calls = Map.groupBy(
    foreign.filter((entry) => bases.has(baseOf(entry))),
    baseOf,
  );
  const cards = Map.groupBy(
    foreign.filter(({ as }) => as?.source === 'card'),
    ({ har }) => originOf(har.request.url),
  );
  const own = Map.groupBy(entries.filter(isOwn), ({ har }) => har.pageref);
  if (calls.size + own.size > TRACE_LIMITS.recordings) {
    throw tooLarge('its agents go', formatCount(TRACE_LIMITS.recordings));
  }
  if (calls.size + own.size === 0) {
    throw new UserError(`holds no A2A call among its ${formatCount(entries.length, 'request')}.`, 'usage');
  }
  const posts = [...calls.values()].flat().filter(({ har }) => har.request.method === 'POST');
  if (posts.length > 0 && posts.every(({ har }) => lacksRequestBody(har))) {
    throw new UserError('does not hold the bodies of its requests. Save it again with the content embedded.', 'usage');
  }

  const recordings = [
    ...[...own].map(([page, members]) => ({
      info: ownPages.get(page)!,
      frames: inOrder(members, ({ har, bodies }) => ownFrames(har, bodies), 'position'),
    })),
    ...[...calls].map(([base, members]) => callsTo(base!, members, cardFor(base!, cards))),
  ];
  const others = foreign
    .filter((entry) => !bases.has(baseOf(entry)) && entry.as?.source !== 'card')
    .map((entry) =>
      inOrder([entry], ({ har, bodies }) => foreignFrames(har, bodies, { source: 'auth' }, har.startedDateTime)),
    );
  return { createdBy: [creator?.name, creator?.version].filter(Boolean).join(' '), recordings, others };
}

function logIn(text: string): unknown {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    const what = text.trimEnd().endsWith('}') ? 'is not valid JSON' : 'is truncated';
    throw new UserError(`${what}: ${excerpt(messageOf(error), 200)}.`, 'usage');
  }
  if (isJsonObject(json) && isJsonObject(json.log)) return json.log;
  throw new UserError('is not a HAR file: it is JSON without a “log”.', 'usage');
}

function originOf(url: string): string {
  return URL.parse(url)?.origin ?? url;
}

/** A host can serve several agents, so a card counts only if it names the address, or is the host's only one. */
function cardFor(base: string, cards: Map<string, Entry[]>): Entry | undefined {
  const served = cards.get(originOf(base)) ?? [];
  const quoted = new RegExp(`"${RegExp.escape(base.replace(/\/$/, ''))}/?"`);
  const naming = served.findLast(({ as }) => as?.source === 'card' && quoted.test(as.text));
  return naming ?? (new Set(served.map(({ har }) => har.request.url)).size === 1 ? served.at(-1) : undefined);
}

function callsTo(base: string, entries: Entry[], cardEntry: Entry | undefined): Recorded {
  const startedAt = entries[0]!.har.startedDateTime;
  const card = cardEntry?.as?.source === 'card' ? cardEntry.as : undefined;
  const agent = cardEntry?.har.request.url.replace(/\/\.well-known\/agent-card\.json$/, '') ?? base;
  const framesOf = ({ har, bodies, as }: Entry): EntryFrame[] =>
    foreignFrames(har, bodies, { source: as!.source, tapped: true }, startedAt);
  return {
    info: { agent, agentName: card?.name || base, startedAt, card: card?.text },
    frames: inOrder(entries, framesOf),
  };
}

function inOrder(
  entries: Entry[],
  framesOf: (entry: Entry) => EntryFrame[],
  by: 'time' | 'position' = 'time',
): Frame[] {
  const checker = new FrameChecker();
  const numbers = new Map<Entry, number>();
  return entries
    .flatMap((entry) => framesOf(entry).map((frame) => ({ entry, frame })))
    .sort((a, b) => (a.frame[by] as number) - (b.frame[by] as number))
    .map(({ entry, frame }) => {
      const exchange = numbers.getOrInsert(entry, numbers.size);
      return checker.check({ ...frame, exchange }, frame.bytes, () => `entry ${entry.number}`);
    });
}
