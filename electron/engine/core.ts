import type { EngineEvents } from '../../shared/api';
import { createAgents, type Agents } from '../agents/agents';
import { createAccess, type Access } from '../auth/access';
import { Calls } from '../calls/calls';
import { Webhook } from '../push/webhook';
import { invokeHere, recorderOver, type Invoke, type Recorder } from '../recorder/recorder';
import { Recordings } from '../recorder/recordings';
import type { WorkerEvents } from '../recorder/worker-link';
import { createSecrets, type Secrets } from '../secrets/secrets';
import { defaultHome } from './home';

export interface CoreOptions {
  home?: string;
  /** Starts the recorder's worker. Without it the recorder runs in this thread, which suits a short command. */
  startWorker?(home: string, events: WorkerEvents): Invoke;
  /** The system's proxy for a URL, as a PAC result such as `PROXY host:port`. */
  resolveProxy?(url: string): Promise<string>;
  /** The workspace outlives its calls, so it keeps push configs and typed requests for later. A command does not. */
  workspace?: boolean;
}

type Listener = <Name extends keyof EngineEvents>(event: Name, payload: EngineEvents[Name]) => void;

/** The parts that every host and feature is built from. */
export class Core {
  readonly home: string;
  readonly workspace: boolean;
  readonly resolveProxy: CoreOptions['resolveProxy'];
  readonly recorder: Recorder;
  readonly recordings: Recordings;
  readonly secrets: Secrets;
  readonly access: Access;
  readonly agents: Agents;
  readonly calls: Calls;
  readonly webhook: Webhook;
  private readonly listeners = new Set<Listener>();
  private readonly closers: (() => unknown)[] = [];
  private closing: Promise<void> | undefined;

  constructor({ home = defaultHome(), startWorker, resolveProxy, workspace = false }: CoreOptions) {
    this.home = home;
    this.workspace = workspace;
    this.resolveProxy = resolveProxy;
    const notify = (message: string): void => this.emit('notice', { message });
    const crashed = (error: Error): void => {
      this.recordings.failAll(error);
      notify(error.message);
    };
    this.recorder = recorderOver(startWorker?.(home, { notify, crashed }) ?? invokeHere(home, notify));
    this.recordings = new Recordings(this);
    this.secrets = createSecrets(this);
    this.access = createAccess(this);
    this.agents = createAgents(this);
    this.calls = new Calls(this);
    this.webhook = new Webhook(this);
  }

  readonly emit: Listener = (event, payload) => {
    for (const listener of this.listeners) listener(event, payload);
  };

  /** Hears every event. Returns the way to stop. */
  subscribe(listener: Listener): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  on<Name extends keyof EngineEvents>(name: Name, listener: (payload: EngineEvents[Name]) => void): () => void {
    return this.subscribe((event, payload) => {
      if ((event as string) === name) listener(payload as never);
    });
  }

  /** Runs on `close`, while the recorder still works. */
  onClose(closer: () => unknown): void {
    this.closers.push(closer);
  }

  /** Hangs up on all calls, commits what has arrived and closes the store. */
  close(): Promise<void> {
    return (this.closing ??= (async () => {
      await Promise.allSettled(this.closers.map(async (closer) => closer()));
      await this.recordings.close();
      await this.recorder.close();
    })());
  }
}

export function createCore(options: CoreOptions = {}): Core {
  return new Core(options);
}
