import { fileURLToPath } from 'node:url';
import { createEngine } from '../../electron/engine/engine';
import { interruption } from '../interruption';
import { print } from '../output';
import { startWebServer } from './web-server';

/** Serves the workspace until the process is interrupted. */
export async function runWeb({ port, open }: { port: number; open: boolean }): Promise<void> {
  const interrupted = interruption();
  const engine = createEngine({ workerUrl: new URL('./worker.js', import.meta.url) });
  try {
    const server = await startWebServer(engine, fileURLToPath(new URL('../renderer', import.meta.url)), port);
    print(server.url);
    console.error('Open this address in a browser, and keep it to yourself. Ctrl+C stops A2A Lens.');
    // The address has been printed, so a browser that does not start needs no message.
    if (open && process.stdout.isTTY)
      import('open').then((opener) => opener.default(server.oneTimeUrl)).catch(() => {});
    await interrupted;
    await server.close();
  } finally {
    await engine.close();
  }
}
