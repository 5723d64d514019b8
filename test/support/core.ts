import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { createCore, type Core, type CoreOptions } from '../../electron/engine/core';
import type { CallRequest } from '../../shared/api/calls';

/** A folder that is removed when the running test ends. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'lens-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Closes a server, or anything else, when the running test ends. */
export function closing<Thing extends { close(): unknown }>(thing: Thing): Thing {
  onTestFinished(async () => void (await thing.close()));
  return thing;
}

/** The engine in this process, on a home of its own unless one is given. It is closed when the test ends. */
export function testCore(options: CoreOptions = {}): Core {
  return closing(createCore({ ...options, home: options.home ?? scratchFolder() }));
}

type Asked = Omit<Partial<CallRequest>, 'params'> & { agent: string; text?: string; params?: object };

/** By default, a streamed message with this text. */
export function requestOf({
  text = 'hello',
  params = { message: { parts: [{ text }] } },
  ...rest
}: Asked): CallRequest {
  return { operation: 'SendStreamingMessage', ...rest, params: JSON.stringify(params) };
}

/** Makes a call and waits for it. `json` is what `--json` would print, and `rules` are the ids of its findings. */
export async function callAgent(core: Core, asked: Asked) {
  const { recordingId, exchange, outcome } = await core.calls.run(requestOf(asked));
  const json = JSON.parse(await core.recorder.outcomeJson(recordingId, exchange));
  return { recordingId, exchange, outcome, json, rules: outcome.findings.map((finding) => finding.rule) };
}

export async function rowsOf(core: Core, recordingId: string) {
  return (await core.recorder.rows(recordingId, {}, 0, 1000)).rows;
}

/** Resolves once the task of a recording is in a state, or some other condition on its overview holds. */
export async function untilOverview(
  core: Core,
  recordingId: string,
  holds: (overview: Awaited<ReturnType<Core['recorder']['overview']>>) => unknown,
) {
  for (;;) {
    const { promise: changed, resolve } = Promise.withResolvers();
    const stop = core.on('recordingChanged', resolve);
    const overview = await core.recorder.overview(recordingId);
    if (!holds(overview)) await changed;
    stop();
    if (holds(overview)) return overview;
  }
}
