import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { ROOT } from '../../../scripts/root';
import { BINDING_LABELS, BINDINGS, type Binding } from '../../../shared/protocol/wire';
import { appended, chunk, status, task } from '../../support/payloads';
import { framed, messageOf, openHttp, protobufMessage, rawGrpc, rpc } from '../../support/raw-client';
import { startScriptedAgent, type ScriptedCall } from '../../support/scripted-agent';
import type { BenchAgent } from '../bench-agent';
import { compile, race, timeProcess, type Figure } from '../measure';

const TIMED_EVENTS = 300;
const CHUNKS = 100_000;

/** `a2a-lens tap` and `a2a-lens replay`, each in its own process. */
export async function* run(agent: BenchAgent): AsyncGenerator<Figure> {
  const home = mkdtempSync(join(tmpdir(), 'lens-bench-'));
  try {
    yield* latency(home);
    yield* throughput(agent, home);
  } finally {
    rmSync(home, { recursive: true });
  }
}

async function serve(home: string, ...args: string[]) {
  const child = spawn(process.execPath, [join(ROOT, 'dist/node/cli.js'), ...args], {
    env: { ...process.env, A2A_LENS_HOME: home },
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const closed = once(child, 'close');
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  async function lineWith(text: string): Promise<string> {
    const { done, value } = await lines.next();
    if (done) throw new Error(`${args.join(' ')} ended without printing ${text}.`);
    return value.includes(text) ? value : lineWith(text);
  }
  return { url: await lineWith('http://'), lineWith, stop: () => (child.kill('SIGINT'), closed) };
}

/** Agent and client share this process, and so a clock. Events are 1 ms apart, and the tap records them all. */
async function* latency(home: string): AsyncGenerator<Figure> {
  let call!: ScriptedCall;
  const agent = await startScriptedAgent((started) => (call = started).events(task('working'), chunk('')));
  const tap = await serve(home, 'tap', agent.url);
  const medianDelay = async (binding: Binding, url: string): Promise<number> => {
    const stream = await open(binding, url);
    await once(stream, 'data');
    const delays = [];
    for (let i = 0; i < TIMED_EVENTS; i++) {
      const bytes = call.frame(appended(`word ${i} `));
      await sleep(1);
      const start = performance.now();
      call.raw(bytes);
      await once(stream, 'data');
      delays.push(performance.now() - start);
    }
    call.events(status('completed'));
    call.end();
    await once(stream, 'close');
    return delays.sort((a, b) => a - b)[TIMED_EVENTS / 2]!;
  };
  try {
    for (const binding of BINDINGS) {
      const [tapped, direct] = await race(
        () => medianDelay(binding, tap.url),
        () => medianDelay(binding, binding === 'grpc' ? `http://${agent.grpcAddress}` : agent.url),
      );
      const work = `Delay that the tap adds to an event, median, ${BINDING_LABELS[binding]}`;
      yield { work, milliseconds: tapped! - direct!, target: 2 };
    }
  } finally {
    await Promise.all([tap.stop(), agent.close()]);
  }
}

async function open(binding: Binding, url: string): Promise<Readable> {
  if (binding === 'grpc') return rawGrpc(url, framed(protobufMessage('go'))).stream;
  const asked = rpc('/rpc', 'SendStreamingMessage', messageOf('go'));
  const rest = { ...asked, path: '/rest/message:stream', body: JSON.stringify(messageOf('go')) };
  return openHttp(url, binding === 'rest' ? rest : asked);
}

/** A bare client reads one long stream from the agent, through the tap and from a replay. */
async function* throughput(agent: BenchAgent, home: string): AsyncGenerator<Figure> {
  const floor = await compile('floor');
  const prompt = `chunks ${CHUNKS}`;
  const trace = join(home, 'long.a2atrace');
  for (const binding of BINDINGS) {
    const read = (url: string) =>
      timeProcess(
        [floor, binding, binding === 'grpc' ? new URL(url).host : url, prompt],
        (output) => Number(output) === CHUNKS + 2,
      );
    const recording = await serve(home, 'tap', agent.url, '--trace', trace);
    await read(recording.url).finally(recording.stop);
    const tap = await serve(home, 'tap', agent.url);
    const replay = await serve(home, 'replay', trace, '--pace', 'instant');
    try {
      const [tapped, replayed, direct] = await race(
        // The recorder's backlog must not be charged to the next contestant.
        () => read(tap.url).finally(() => tap.lineWith('100,002 events')),
        () => read(replay.url),
        () => agent.floor(binding, prompt),
      );
      const against = { name: 'from the agent', milliseconds: direct! };
      const label = BINDING_LABELS[binding];
      yield { work: `100,000 chunks read through the tap, ${label}`, milliseconds: tapped!, against };
      yield { work: `100,000 chunks read from a replay, ${label}`, milliseconds: replayed!, against };
    } finally {
      await Promise.all([tap.stop(), replay.stop()]);
    }
  }
}
