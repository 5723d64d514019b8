import { expect } from 'vitest';
import { Tap } from '../../electron/relay/tap';
import { startCli } from './cli';
import { closing, testCore } from './core';

/** Starts `tap` or `replay` on a free port. With --json, `stop` gives what it prints at the end. */
export async function startServing(args: string[], options?: Parameters<typeof startCli>[1]) {
  const running = startCli([...args, '--port', '0'], options);
  const [url] = (await running.printed(/\n/)).split('\n') as [string];
  return {
    ...running,
    url,
    async stop() {
      running.child.kill('SIGINT');
      const { status, stdout, stderr } = await running.finished;
      expect(status, stderr).toBe(0);
      return args.includes('--json') ? JSON.parse(stdout.slice(url.length)) : { stdout, stderr };
    },
  };
}

/** A tap in this process. `recorded` waits until that many calls have ended and are stored, and lists history. */
export async function tapOn(address: string, core = testCore()) {
  const tap = closing(await Tap.start(core, await core.agents.resolve(address)));
  const calls: string[] = [];
  tap.onCall = (recordingId) => calls.push(recordingId);
  async function recorded(count = 1) {
    await expect.poll(() => calls.length, { timeout: 20_000 }).toBeGreaterThanOrEqual(count);
    for (const id of calls) await core.recordings.working(id)?.flush();
    return (await core.recorder.list({ offset: 0, limit: 100 })).items.reverse();
  }
  return { core, recorded, url: tap.status.url, status: tap.status };
}
