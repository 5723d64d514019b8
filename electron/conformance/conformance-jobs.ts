import { toText } from '../../shared/bytes';
import type { CheckFinding, Evidence } from '../../shared/conformance/check-report';
import type { Exchange } from '../../shared/fold/exchange';
import type { Fold } from '../../shared/fold/fold';
import { extensionsIn } from '../../shared/protocol/extensions-in';
import { createReplyReader } from '../../shared/protocol/read-reply';
import { isTerminal, type State } from '../../shared/protocol/states';
import type { CallError, Dialect } from '../../shared/protocol/wire';
import type { JobContext } from '../recorder/jobs';

/** What one call was answered, by itself: a recording's views merge all calls about a task. */
export interface Answer {
  evidence: Evidence;
  open: boolean;
  /** The agent ended the exchange, and we did not. */
  closedByAgent: boolean;
  milliseconds: number;
  /** It holds a task, a message or a result. */
  accepted: boolean;
  error?: CallError;
  /** Why there is neither that nor an error. */
  failure?: { name: string; message: string };
  dialect?: Dialect;
  task?: { id: string; contextId?: string; state: State };
  /** Of a Task that came as the one reply. */
  snapshot?: { artifactIds: string[]; historyLength: number };
  /** JSON text of a result that is no task or message. */
  result?: string;
  activatedExtensions: string[];
  /** A fingerprint of each status and artifact update, short of the one that ends the task. */
  updates: string[];
}

export interface Delivery {
  evidence: Evidence;
  /** Its start, enough to tell a repeat. */
  body: string;
  state?: State;
  /** The agent is still waiting for our reply. */
  open: boolean;
}

export interface ConformanceJobs {
  answer(recordingId: string, exchange: number): Answer;
  deliveries(recordingId: string, hookId: string): Delivery[];
  /** What the passive rules say of the agent. What they say of our requests is left out. */
  findings(recordingId: string): Omit<CheckFinding, 'on'>[];
}

export const MAX_UPDATES = 2000;
const FINGERPRINT_LENGTH = 2000;

export function jobs({ library }: JobContext): ConformanceJobs {
  return {
    answer(recordingId, index) {
      const { fold, contents } = library.get(recordingId).views;
      const exchange = lastTry(fold, index);
      const { call, task, state, message, result, error, failure, unreadable, timing, response, trailers } = exchange;
      const events = fold.timeline.events.filter((event) => event.exchange === exchange);
      const whole =
        call && task && !exchange.streaming && !exchange.open
          ? createReplyReader(call, () => {}).read(contents.responseBody(exchange, 0, exchange.bodySize)).payload?.task
          : undefined;
      const accepted = !error && (task !== undefined || message !== undefined || result !== undefined);
      const silence = { name: 'InvalidReplyError', message: unreadable ?? 'The agent sent no reply.' };
      return {
        accepted,
        error,
        evidence: { recordingId, exchange: exchange.index, event: events.at(-1)?.index ?? exchange.event },
        open: exchange.open,
        closedByAgent: exchange.closedBy === 'peer' || failure?.name === 'ConnectionLostError',
        milliseconds: (timing.end ?? fold.duration) - timing.start,
        failure: accepted || error ? undefined : (failure ?? silence),
        dialect: events.find((event) => event.dialect)?.dialect,
        task: task && { id: task.id, contextId: task.contextId, state: state ?? 'unknown' },
        snapshot: whole && {
          artifactIds: (whole.artifacts ?? []).map(({ artifactId = '' }) => artifactId),
          historyLength: whole.history?.length ?? 0,
        },
        result: result === undefined ? undefined : JSON.stringify(result),
        activatedExtensions: extensionsIn([...(response?.headers ?? []), ...(trailers ?? [])]),
        updates: events
          .filter((event) => event.kind === 'artifact' || (event.kind === 'status' && !isTerminal(event.state)))
          .slice(0, MAX_UPDATES)
          .map((event) => `${event.state} ${JSON.stringify(event.parts).slice(0, FINGERPRINT_LENGTH)}`),
      };
    },

    deliveries(recordingId, hookId) {
      const { fold, contents } = library.get(recordingId).views;
      return fold.exchanges
        .filter(({ request }) => request.push?.configId === hookId)
        .slice(0, MAX_UPDATES)
        .map((exchange) => ({
          evidence: { recordingId, exchange: exchange.index, event: exchange.event },
          body: toText(contents.requestBody(exchange).subarray(0, FINGERPRINT_LENGTH)),
          state: fold.timeline.events[exchange.event]!.state,
          open: exchange.open,
        }));
    },

    findings(recordingId) {
      const { findings, timeline } = library.get(recordingId).fold;
      return findings.all().flatMap((finding) => {
        const event = timeline.events[finding.event ?? -1];
        if (!event || event.exchange.superseded) return [];
        if (finding.rule.startsWith('client/') || finding.message.startsWith('In the request')) return [];
        return { ...finding, evidence: { recordingId, exchange: event.exchange.index, event: event.index } };
      });
    },
  };
}

/** A redirect, or a second try in the request's other form, is the same call. */
function lastTry({ exchanges }: Fold, index: number): Exchange {
  let last = exchanges[index]!;
  for (const later of exchanges.slice(index + 1)) {
    if (later.request.retry) last = later;
    else if (!later.request.push) break;
  }
  return last;
}
