// The benchmarks' agent, in a process of its own. A stream's bytes are prepared on its first request, which is not timed.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { startScriptedAgent } from '../support/scripted-agent';
import { eventsFor } from './streams';

const prepared = new Map<string, { frames: Buffer[]; whole: Buffer }>();

const agent = await startScriptedAgent(async (call) => {
  const prompt: string = call.params.message.parts[0].text;
  const key = `${call.binding} ${prompt}`;
  if (!prepared.has(key)) {
    const frames = Array.from(eventsFor(prompt), call.frame);
    prepared.set(key, { frames, whole: Buffer.concat(frames) });
  }
  const { frames, whole } = prepared.get(key)!;
  if (!prompt.endsWith('apart')) call.raw(whole);
  else for (const frame of frames) await nextTurn(call.raw(frame));
  call.end();
});
console.log(agent.url, agent.grpcAddress);
