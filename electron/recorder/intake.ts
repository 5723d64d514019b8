import type { Exchange } from '../../shared/fold/exchange';
import { createFrameMasker, type FrameMasker } from '../../shared/masking/frame-masker';
import type { SecretSet } from '../../shared/masking/secret-set';
import type { State } from '../../shared/protocol/states';
import type { CallError } from '../../shared/protocol/wire';
import { unpackSegment } from '../../shared/recording/segment';
import type { RecordingInfo, RecordingSummary } from '../../shared/recording/views';
import { messageOf, UserError } from '../../shared/user-error';
import { summarize } from '../../shared/views/summary';
import { explainStorageError } from '../store/database';
import type { Library } from './library';

/** What the fold has made of one exchange so far, for whoever must act on it. */
export interface ExchangeProgress {
  index: number;
  replies: number;
  overLimit: boolean;
  refused: boolean;
  httpStatus?: number;
  error?: CallError;
  /** Its task, in the state that all sources together give it. */
  task?: { id: string; state: State };
  /** The state that this exchange itself last gave. */
  state?: State;
  /** It gave a Message and no task, or an event marked final, so nothing more is due. */
  saidAll: boolean;
  /** The `id` of a result, such as that of a push config. */
  resultId?: string;
}

export interface Progress {
  summary: RecordingSummary;
  exchanges: ExchangeProgress[];
}

/** The way into a recording: mask, commit, fold. */
export class Intake {
  /** The recordings with open exchanges, and the event with which the first of those began. */
  private readonly live = new Map<string, { masker: FrameMasker; firstEvent: number }>();

  constructor(
    private readonly library: Library,
    private readonly secrets: SecretSet,
  ) {}

  /** `info` comes with the first segment of a new recording. */
  append(id: string, segment: Uint8Array, info?: RecordingInfo): Progress {
    const { library, secrets } = this;
    const masker = this.live.get(id)?.masker ?? createFrameMasker(secrets);
    const received = unpackSegment(segment);
    const frames = masker.mask(received);
    const recording = info ? library.create(this.maskInfo(info)) : library.get(id);
    if (recording.broken) throw new UserError('This recording could not be stored to its end.', 'storage');
    const { fold } = recording;
    const firstEvent = this.live.get(id)?.firstEvent ?? fold.timeline.events.length;
    const unchanged = frames.length === received.length && frames.every((frame, i) => frame === received[i]);
    let summary: RecordingSummary;
    try {
      summary = frames.length > 0 ? recording.commit(frames, unchanged ? segment : undefined) : summarize(fold);
      if (fold.openExchanges.size === 0 && recording.maskSpreadSecrets(secrets, firstEvent)) {
        library.store.shrink();
        summary = summarize(recording.fold, recording.pinned);
      }
    } catch (error) {
      // Nothing more can be stored, so the end is shown from memory alone until the recording is opened anew.
      const explained = explainStorageError(error, library.home);
      fold.apply(recording.cutFrames({ name: 'StorageError', message: messageOf(explained) }));
      recording.writing = true;
      recording.broken = true;
      this.live.delete(id);
      throw explained;
    }
    if (fold.openExchanges.size > 0) this.live.set(id, { masker, firstEvent });
    else this.live.delete(id);
    const touched = new Set(frames.map((frame) => fold.exchanges[frame.exchange]!));
    return { summary, exchanges: [...touched].map(progressOf) };
  }

  /** Where a writer must carry on. */
  reopen(id: string): { startedAt: number; exchanges: number; duration: number } {
    const { library } = this;
    if (library.loaded(id)?.broken) {
      library.store.history.markCut(id);
      library.forget(id);
    }
    const { fold, writing } = library.get(id);
    if (!writing && fold.openExchanges.size > 0) {
      throw new UserError('Another A2A Lens is still writing this recording. Wait for it, or start a new request.');
    }
    return { startedAt: fold.info.startedAt, exchanges: fold.exchanges.length, duration: fold.duration };
  }

  private maskInfo(info: RecordingInfo): RecordingInfo {
    const mask = (text: string): string => this.secrets.maskText(text);
    const { agent, agentName, title, card } = info;
    return {
      ...info,
      agent: mask(agent),
      agentName: mask(agentName),
      title: title && mask(title),
      card: card && mask(card),
    };
  }
}

function progressOf(exchange: Exchange): ExchangeProgress {
  const { index, replies, overLimit, refused, response, error, task, state, message, result } = exchange;
  const resultId = (result as { id?: unknown } | null | undefined)?.id;
  return {
    index,
    replies,
    overLimit,
    refused,
    error,
    state,
    httpStatus: response?.status,
    task: task && { id: task.id, state: task.state },
    saidAll: exchange.final || (message !== undefined && !task),
    resultId: typeof resultId === 'string' ? resultId : undefined,
  };
}
