import { useEffect, useLayoutEffect, useRef, useState } from 'react';
import type { EngineEvents } from '../../shared/api';
import { isStopped } from '../../shared/protocol/states';
import { messageOf } from '../../shared/user-error';
import { host } from '../host/host';

export interface PullOptions {
  /** The engine events after which to pull again: always, or when the payload passes a test. `now` skips `every`. */
  on?: { [Event in keyof EngineEvents]?: true | ((payload: EngineEvents[Event]) => boolean | 'now') };
  /** Keeps the last data on screen while that of a new key loads. */
  keep?: boolean;
  /** The least milliseconds between two pulls caused by events. */
  every?: number;
}

export interface Pulled<Data> {
  data?: Data;
  error?: string;
  /** Nothing has come yet for this key. */
  loading: boolean;
  reload(): void;
}

interface Job {
  run(): Promise<void>;
  every: number;
}

/** Runs the latest job, one at a time. Requests made meanwhile become one more run. */
class Pump {
  private next?: Job;
  private busy = false;
  private timer?: ReturnType<typeof setTimeout>;
  private startedAt = -Infinity;

  request(job: Job | undefined): void {
    this.next = job && { ...job, every: Math.min(job.every, this.next?.every ?? Infinity) };
    clearTimeout(this.timer);
    this.drain();
  }

  private drain(): void {
    const job = this.next;
    if (!job || this.busy) return;
    const wait = this.startedAt + job.every - performance.now();
    if (wait > 0) {
      this.timer = setTimeout(() => this.drain(), wait);
      return;
    }
    this.next = undefined;
    this.busy = true;
    this.startedAt = performance.now();
    void job.run().finally(() => {
      this.busy = false;
      this.drain();
    });
  }
}

/**
 * Pulls from the engine when `key` changes and after the events in `on`, with at most one request in flight.
 * `key` is any JSON value that holds all that `pull` depends on. While it is undefined, nothing is pulled.
 */
export function usePull<Data>(key: unknown, pull: () => Promise<Data>, options: PullOptions = {}): Pulled<Data> {
  const id = JSON.stringify(key) as string | undefined;
  const [result, setResult] = useState<{ id?: string; data?: Data; error?: string }>({});
  const [pump] = useState(() => new Pump());
  const latest = useRef({ id, pull, options });
  useLayoutEffect(() => {
    latest.current = { id, pull, options };
  });

  const [request] = useState(() => (every: number): void => {
    const run = async (): Promise<void> => {
      const asked = latest.current;
      if (asked.id === undefined) return;
      try {
        setResult({ id: asked.id, data: await asked.pull() });
      } catch (error) {
        setResult({ id: asked.id, error: messageOf(error) });
      }
    };
    pump.request({ run, every });
  });

  useEffect(() => {
    if (id === undefined) return;
    const stops = (Object.keys(latest.current.options.on ?? {}) as (keyof EngineEvents)[]).map((event) =>
      host.on(event, (payload) => {
        const { on, every = 30 } = latest.current.options;
        const test = on?.[event] as true | ((payload: unknown) => boolean | 'now') | undefined;
        const wanted = test === true || test?.(payload);
        if (wanted) request(wanted === 'now' ? 0 : every);
      }),
    );
    request(0);
    return () => {
      pump.request(undefined);
      for (const stop of stops) stop();
    };
  }, [id, pump, request]);

  const current = result.id === id;
  return {
    data: current || (options.keep && id !== undefined) ? result.data : undefined,
    error: current ? result.error : undefined,
    loading: !current && id !== undefined,
    reload: () => request(0),
  };
}

/** Options that pull again whenever frames are added to a recording, and at once when it has ended. */
export function whenRecorded(recordingId: string | undefined, options?: PullOptions): PullOptions {
  const recordingChanged = ({ summary }: EngineEvents['recordingChanged']): boolean | 'now' =>
    summary.id === recordingId && (summary.status !== 'live' && isStopped(summary.state) ? 'now' : true);
  return { ...options, on: { recordingChanged } };
}
