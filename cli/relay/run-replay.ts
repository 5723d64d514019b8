import type { Core } from '../../electron/engine/core';
import { Replay } from '../../electron/relay/replay';
import { importTrace } from '../../electron/traces/traces';
import { formatClock, formatCount } from '../../shared/format';
import { interfaceLabel } from '../../shared/protocol/wire';
import type { Pace, ReplayedRequest } from '../../shared/relay/views';
import { UserError } from '../../shared/user-error';
import { inert, print, printNote, styled } from '../output';
import { withScratchCore } from '../traces/with-scratch-core';
import { announceAndWait, IN_WORKER } from './serving';

export interface ReplayOptions {
  port?: number;
  pace: Pace;
  agent?: string;
  json?: boolean;
}

export function runReplay(path: string, { agent, json, ...options }: ReplayOptions): Promise<void> {
  return withScratchCore(async (core, interrupted) => {
    const { recordingIds } = await importTrace(core, path, { signal: interrupted });
    const replay = await Replay.start(core, await ofOneAgent(core, recordingIds, agent), options);
    const { status } = replay;
    if (!json) replay.onRequest = (request) => print(lineFor(request));

    const held = `${formatCount(status.recordedCalls, 'call')} on ${status.interfaces.map(interfaceLabel).join(', ')}`;
    await announceAndWait(status, `Replaying ${status.agentName}: ${held}.`, interrupted);
    replay.close();
    const unmatched = status.requests.filter(({ answer }) => !answer);
    if (json) {
      const listed = unmatched.map(({ name, subject, note }) => ({ request: name, subject, reason: note }));
      print(JSON.stringify({ answered: status.answered, unmatched: listed }));
    } else if (status.unmatched > 0) {
      printNote('warning', `${formatCount(status.unmatched, 'request')} had no recorded answer.`);
    }
  }, IN_WORKER);
}

async function ofOneAgent(core: Core, recordingIds: string[], wanted: string | undefined): Promise<string[]> {
  const infos = await Promise.all(recordingIds.map((id) => core.recorder.info(id)));
  const chosen = infos.filter(({ agent, agentName }) => !wanted || wanted === agent || wanted === agentName);
  if (new Set(chosen.map(({ agent }) => agent)).size === 1) return chosen.map(({ id }) => id);
  const names = new Set(infos.map(({ agent, agentName }) => `“${agentName}” (${agent})`));
  throw new UserError(`Choose the agent to replay with --agent. The trace holds ${[...names].join(', ')}.`, 'usage');
}

function lineFor({ at, name, subject, answer, note }: ReplayedRequest): string {
  const verdict = answer ? inert(note) : `${styled('red', 'unmatched')}: ${inert(note)}`;
  return `${styled('dim', formatClock(at))} ${styled('bold', inert(name))}${subject && ` “${inert(subject)}”`} → ${verdict}`;
}
