import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { messageOf } from '../shared/user-error';
import { ROOT } from './root';
import { start } from './run';
import { findElectron, hasDisplay, SANDBOX_FLAGS } from './runtime';

/** A failure this soon means a missing library, display or sandbox rather than a crash of the app. */
const START_UP_MS = 10_000;

/** The built app: the window or, where there can be none, browser mode. */
export class Launch {
  /** Whether it ended well. */
  readonly ended: Promise<boolean>;
  private child?: ChildProcess;
  private stopping = false;

  constructor(private readonly args: string[]) {
    this.ended = this.openWindow()
      .catch((error) => {
        console.error(`${messageOf(error)} Serving browser mode instead.`);
        return this.run([process.execPath, 'dist/node/cli.js', 'web', ...args]);
      })
      .then((status) => status === 0);
  }

  stop(): Promise<boolean> {
    this.stopping = true;
    this.child?.kill();
    return this.ended;
  }

  private async openWindow(): Promise<number | string> {
    if (!hasDisplay()) throw new Error('There is no display.');
    const command = [findElectron().executable, ROOT, ...SANDBOX_FLAGS, ...this.args];
    const started = performance.now();
    const status = await this.run(command);
    if (status === 0 || this.stopping || performance.now() - started > START_UP_MS) return status;
    throw new Error(`Electron could not open a window (it ended with ${status}).`);
  }

  private async run(command: string[]): Promise<number | string> {
    this.child = start(command);
    const [code, signal] = await once(this.child, 'exit');
    return code ?? signal;
  }
}

/** A terminal sends Ctrl+C to the app as well, and a second signal would cut its clean-up short. */
export function stopOnSignals(stop: () => unknown): void {
  process.on('SIGINT', () => setTimeout(stop, 1000).unref());
  process.on('SIGTERM', stop);
}
