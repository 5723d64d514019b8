import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { AGENTS, CACHE, goAgent, installPeer, peerPython, type SdkName, SYSTEM_PYTHON } from './install-peer';

export type PeerName = SdkName | 'bare';

export interface RunningPeer {
  url: string;
  close(): Promise<void>;
}

const COMMANDS: Record<PeerName, () => Promise<string[]>> = {
  js: async () => [process.execPath, join(await installPeer('js'), 'js-agent.mjs')],
  'js-0.3': async () => [process.execPath, join(await installPeer('js-0.3'), 'js-0.3-agent.mjs')],
  python: async () => [await peerPython('python'), join(AGENTS, 'python_agent.py')],
  'python-1.1.2': async () => [await peerPython('python-1.1.2'), join(AGENTS, 'python_agent.py')],
  'python-0.3': async () => [await peerPython('python-0.3'), join(AGENTS, 'python_0_3_agent.py')],
  go: async () => [goAgent(await installPeer('go'))],
  bare: async () => [SYSTEM_PYTHON, join(AGENTS, 'bare_agent.py')],
};

/** Starts one of the agents in agents/, whose README lists what they answer. */
export async function startPeer(name: PeerName, ...flags: string[]): Promise<RunningPeer> {
  const [command, ...args] = await COMMANDS[name]();
  const child = spawn(command!, [...args, ...flags], {
    env: { ...process.env, PYTHONPYCACHEPREFIX: join(CACHE, 'bytecode') },
  });
  let log = '';
  child.stderr.on('data', (chunk: Buffer) => (log += chunk.toString()));
  const closed = once(child, 'close');
  const [url] = (await Promise.race([once(createInterface(child.stdout), 'line'), closed.then(() => [])])) as string[];
  if (!url) throw new Error(`The peer "${name}" did not start.\n${log}`);
  return {
    url,
    async close() {
      child.stdin.end();
      await closed;
    },
  };
}
