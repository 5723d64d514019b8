import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { closing, scratchFolder } from '../support/core';
import { startServing } from '../support/relay';
import { jsStory } from './clients/js-client';
import { CACHE, peerPython } from './install-peer';
import { startPeer, type PeerName } from './start-peer';

const BINDINGS = ['JSONRPC', 'HTTP+JSON', 'GRPC'];
const CALLS_IN_STORY = 8;

const CLIENTS = {
  async JavaScript(url: string) {
    const stories: Record<string, any> = {};
    for (const binding of BINDINGS) stories[binding] = await jsStory(url, binding);
    return stories;
  },
  async Python(url: string) {
    const script = join(import.meta.dirname, 'clients/python_client.py');
    const env = { ...process.env, PYTHONPYCACHEPREFIX: join(CACHE, 'bytecode') };
    const { stdout } = await promisify(execFile)(await peerPython('python'), [script, url, ...BINDINGS], { env });
    return JSON.parse(stdout) as Record<string, any>;
  },
};

test.each<[keyof typeof CLIENTS, PeerName, string]>([
  ['JavaScript', 'python', '1.0'],
  ['Python', 'js', '1.0'],
  ['JavaScript', 'js-0.3', '0.3'],
  ['Python', 'python-0.3', '0.3'],
])(
  'the %s client works through a tap on the %s agent, and gets the same from a replay',
  async (client, peer, version) => {
    const agent = closing(await startPeer(peer));
    const trace = join(scratchFolder(), 'story.a2atrace');
    const tap = await startServing(['tap', agent.url, '--trace', trace, '--json']);
    const tapped = await CLIENTS[client](tap.url);
    for (const binding of BINDINGS) {
      const { streamed, direct, question, answer, fetched, canceled, missing } = tapped[binding];
      expect(streamed.at(-1).statusUpdate.status.state).toBe('TASK_STATE_COMPLETED');
      expect(direct[0].message.parts).toHaveLength(1);
      expect(question[0].task.status.state).toBe('TASK_STATE_INPUT_REQUIRED');
      expect(answer[0].task.artifacts[0].parts[0].text).toBe('Friday');
      expect(fetched.status.state).toBe('TASK_STATE_COMPLETED');
      expect(canceled.status.state).toBe('TASK_STATE_CANCELED');
      expect(missing).toMatch(/not ?found/i);
    }

    // No call went around the tap.
    const { calls } = await tap.stop();
    expect(calls.map((call: any) => `${call.binding} ${call.version}`)).toEqual(
      ['jsonrpc', 'rest', 'grpc'].flatMap((binding) => Array(CALLS_IN_STORY).fill(`${binding} ${version}`)),
    );
    await agent.close();

    const replay = await startServing(['replay', trace, '--pace', 'instant', '--json']);
    expect(await CLIENTS[client](replay.url)).toEqual(tapped);
    expect(await CLIENTS[client](replay.url)).toEqual(tapped);
    expect(await replay.stop()).toEqual({ answered: 2 * BINDINGS.length * CALLS_IN_STORY, unmatched: [] });
  },
);
