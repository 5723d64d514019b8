import { EventEmitter } from 'node:events';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const TRACE = /\.a2atrace$/i;

/** Files that the system has asked the app to open, held until the page takes them. Emits `added`. */
export class OpenedFiles extends EventEmitter {
  private readonly waiting: string[] = [];

  add(path: string): void {
    this.waiting.push(path);
    this.emit('added');
  }

  addArguments(argv: string[], folder: string): void {
    for (const argument of argv.filter((each) => TRACE.test(each) && !each.startsWith('--'))) {
      // Linux file managers pass addresses.
      this.add(argument.startsWith('file:///') ? fileURLToPath(argument) : resolve(folder, argument));
    }
  }

  take(): string[] {
    return this.waiting.splice(0);
  }
}
