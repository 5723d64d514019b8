import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Binding } from '../../shared/protocol/wire';
import { compile, timeProcess } from './measure';

export type BenchAgent = Awaited<ReturnType<typeof startBenchAgent>>;

/** Starts agent.ts, and offers the floor for any of its streams. */
export async function startBenchAgent() {
  const [agent, floor, sdk] = [await compile('agent'), await compile('floor'), await compile('sdk-client')];
  const child = spawn(process.execPath, [agent], { stdio: ['ignore', 'pipe', 'inherit'] });
  const [line] = await once(createInterface(child.stdout), 'line');
  const [url, grpcAddress] = line.split(' ') as [string, string];
  const readAll = (prompt: string) => (output: string) => Number(output) === Number(prompt.split(' ')[1]) + 2;
  return {
    url,
    floor: (binding: Binding, prompt: string) =>
      timeProcess([floor, binding, binding === 'grpc' ? grpcAddress : url, prompt], readAll(prompt)),
    sdkClient: (prompt: string) => timeProcess([sdk, url, prompt], readAll(prompt)),
    stop: () => child.kill(),
  };
}
