import { NO_BYTES } from '../../shared/bytes';
import type { Frame, RequestHead, TransportFailure } from '../../shared/recording/frame';
import { packSegment, type LooseFrame } from '../../shared/recording/segment';
import type { RecordingInfo } from '../../shared/recording/views';
import { messageOf } from '../../shared/user-error';
import { ExchangeWriter } from './exchange-writer';
import type { Progress } from './intake';
import type { Recorder } from './recorder';

/** A batch leaves when it is this large, or when its interval is over. */
const BATCH_BYTES = 512 * 1024;
/** Sockets are paused while this much waits for the recorder. */
const MAX_WAITING_BYTES = 8 * 2 ** 20;
/** HTTP chunks that one read of the socket delivered within this many milliseconds share a frame. */
const SAME_READ = 1;
const FRAME_OVERHEAD = 64;

export interface WriterEvents {
  /** The least milliseconds between two batches. */
  interval(): number;
  progressed(progress: Progress): void;
  failed(error: unknown): void;
}

/** The main thread's end of one recording. It stamps frames with their time and sends them on in batches. */
export class RecordingWriter {
  /** Why nothing more can be stored. */
  failure: unknown;
  private readonly exchanges = new Map<number, ExchangeWriter>();
  private readonly followed = new Set<ExchangeWriter>();
  private readonly signIns = new Set<number>();
  private nextExchange = 0;
  private origin = performance.now();
  private queue: LooseFrame[] = [];
  private queuedBytes = 0;
  private waitingBytes = 0;
  private lastSentAt = -Infinity;
  private timer: NodeJS.Timeout | undefined;
  private lastBatch: Promise<void> = Promise.resolve();

  constructor(
    readonly id: string,
    private readonly recorder: Recorder,
    private readonly events: WriterEvents,
    /** For a new recording, which is stored with its first frames. */
    private info?: RecordingInfo,
  ) {}

  get congested(): boolean {
    return this.waitingBytes > MAX_WAITING_BYTES;
  }

  /** Milliseconds for which it has had nothing open or unsent. */
  get idleFor(): number {
    return this.exchanges.size + this.followed.size > 0 || this.info ? 0 : performance.now() - this.lastSentAt;
  }

  /** Carries on after what is already stored. */
  resume({ startedAt, exchanges, duration }: Awaited<ReturnType<Recorder['reopen']>>): void {
    this.nextExchange = Math.max(this.nextExchange, exchanges);
    if (this.idleFor > 0) this.origin = performance.now() - Math.max(duration, Date.now() - startedAt);
  }

  begin(head: RequestHead, body: Uint8Array = NO_BYTES): ExchangeWriter {
    if (this.failure) throw this.failure;
    if (this.nextExchange === 0) this.origin = performance.now();
    const exchange = new ExchangeWriter(this, this.nextExchange++);
    this.exchanges.set(exchange.index, exchange);
    if (head.source === 'auth') this.signIns.add(exchange.index);
    this.write('request', exchange.index, head, body);
    return exchange;
  }

  /** Keeps the recording live while the task of an ended exchange is followed. Close or abort the result. */
  follow(index: number, by: 'poll' | 'push'): ExchangeWriter {
    const following = new ExchangeWriter(this, index);
    this.followed.add(following);
    void following.ended.then(() => this.followed.delete(following));
    this.write('follow', index, { by }, NO_BYTES);
    return following;
  }

  /** Hangs up on one exchange, or on all. */
  stop(index?: number, failure?: TransportFailure): void {
    for (const exchange of [...this.exchanges.values(), ...this.followed]) {
      if ((index ?? exchange.index) === exchange.index) exchange.abort(failure);
    }
  }

  /** Hangs up on all but token requests, which other calls may be waiting for. */
  stopCalls(): void {
    for (const exchange of [...this.exchanges.values(), ...this.followed]) {
      if (!this.signIns.has(exchange.index)) exchange.abort();
    }
  }

  /** Returns false when the sender should wait for `drained`. */
  write(kind: Frame['kind'], exchange: number, meta: Frame['meta'], bytes: Uint8Array): boolean {
    if (this.failure) return true;
    const time = performance.now() - this.origin;
    const last = this.queue[this.queue.length - 1];
    if (kind === 'chunk' && last?.kind === kind && last.exchange === exchange && time - last.time < SAME_READ) {
      (last.bytes as Uint8Array[]).push(bytes);
    } else this.queue.push({ kind, exchange, time, meta, bytes: kind === 'chunk' ? [bytes] : bytes });
    this.queuedBytes += bytes.length + FRAME_OVERHEAD;
    if (this.queuedBytes >= BATCH_BYTES) this.send();
    else
      this.timer ??= setTimeout(
        () => this.send(),
        Math.max(0, this.lastSentAt + this.events.interval() - this.origin - time),
      );
    return !this.congested;
  }

  /** Resolves once the batches that were sent are committed and folded, or have failed. */
  drained(): Promise<void> {
    return this.lastBatch;
  }

  /** Resolves once all frames so far are committed and folded. */
  async flush(): Promise<void> {
    this.send();
    await this.lastBatch;
    if (this.failure) throw this.failure;
  }

  /** Ends every exchange, since what it receives could no longer be kept. */
  fail(error: unknown): void {
    if (this.failure) return;
    this.failure = error;
    this.queue = [];
    this.stop(undefined, { name: 'StorageError', message: messageOf(error) });
    this.exchanges.clear();
    this.events.failed(error);
  }

  private send(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.queue.length === 0) return;
    const { queue, info } = this;
    const segment = packSegment(queue);
    const ended = queue.filter(({ kind }) => kind === 'close' || kind === 'error').map(({ exchange }) => exchange);
    this.queue = [];
    this.queuedBytes = 0;
    this.info = undefined;
    this.waitingBytes += segment.length;
    this.lastSentAt = performance.now();
    this.lastBatch = this.recorder.append(this.id, segment, info).then(
      (progress) => {
        this.waitingBytes -= segment.length;
        for (const advanced of progress.exchanges) this.exchanges.get(advanced.index)?.advance(advanced);
        for (const index of ended) this.exchanges.delete(index);
        this.events.progressed(progress);
      },
      (error: unknown) => this.fail(error),
    );
  }
}
