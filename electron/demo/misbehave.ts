import { randomUUID } from 'node:crypto';
import { StreamResponse, TaskState } from '@a2a-js/sdk';
import type { Turn } from './turn';

const PAUSE_MS = 120;

/** Each event is well formed on its own. The faults lie between them. */
export async function misbehave(turn: Turn): Promise<void> {
  const summary = (text: string): Parameters<Turn['artifact']>[0] => ({
    artifactId: 'summary',
    name: 'Trail summary',
    parts: [{ text }],
  });
  turn.status('WORKING', 'Breaking a few rules on purpose. Watch the findings.');
  await turn.pause(PAUSE_MS);

  turn.artifact(summary('The loop is open '), {});
  turn.artifact(summary('and dry.'), { append: true, lastChunk: true });
  await turn.pause(PAUSE_MS);
  // A chunk after the last one (§4.2.2).
  turn.artifact(summary(' Except at the ford.'), { append: true, lastChunk: true });
  await turn.pause(PAUSE_MS);

  // An append to an artifact that was never started (§4.2.2).
  turn.artifact(
    { artifactId: 'warnings', name: 'Warnings', parts: [{ text: '…so cross before noon.' }] },
    { append: true, lastChunk: true },
  );
  await turn.pause(PAUSE_MS);

  // A status older than the one before it (§3.5.2).
  turn.status('WORKING', 'Checking the ford.', { timestamp: new Date(Date.now() - 90_000).toISOString() });
  await turn.pause(PAUSE_MS);
  turn.status('COMPLETED');
}

/** Adds the faults that the SDK refuses to send for an executor. */
export async function* withStrayEvents(events: AsyncIterable<StreamResponse>): AsyncGenerator<StreamResponse, void> {
  for await (const event of events) {
    const update = event.payload?.$case === 'statusUpdate' ? event.payload.value : undefined;
    if (update?.status?.state !== TaskState.TASK_STATE_COMPLETED) {
      yield event;
      continue;
    }
    const ids = { taskId: update.taskId, contextId: update.contextId };
    // A bare Message in a task's stream (§3.1.2).
    const parts = [{ text: 'The ford is knee deep today.' }];
    yield StreamResponse.fromJSON({ message: { ...ids, messageId: randomUUID(), role: 'ROLE_AGENT', parts } });
    yield event;
    // An update after the terminal state (§3.1.2).
    const artifact = { artifactId: 'afterthought', name: 'Afterthought', parts: [{ text: 'Bring dry socks.' }] };
    yield StreamResponse.fromJSON({ artifactUpdate: { ...ids, artifact, lastChunk: true } });
  }
}
