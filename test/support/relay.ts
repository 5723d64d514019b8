import { expect } from 'vitest';
import { startCli } from './cli';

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
