import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { StartedCall } from '../../electron/calls/calls';
import type { Core } from '../../electron/engine/core';
import type { Task } from '../../shared/protocol/model';
import { stateOf } from '../../shared/protocol/states';
import type { Source } from '../../shared/recording/frame';
import { type Answer, Caller, say, type Target, textOf } from './caller';

interface Scene {
  caller: Caller;
  /** The message that keeps a task working until it is canceled. */
  hold: string;
  /** A webhook that accepts anything. */
  sinkUrl: string;
  /** Completed before the first step. Python 1.1.2 answers a cancel of a task that has only just ended with that task. */
  oldTaskId: string | undefined;
}

interface Step {
  /** What it does, for the documentation. */
  does: string;
  /** What a conforming agent gives. */
  expected: string;
  /** 0.3 has no such operation. */
  onlyInV1?: boolean;
  run(scene: Scene): Promise<string>;
}

const GREETING = 'こんにちは';
export const ECHOED = `completed: ${GREETING} | one two two three`;
const AT_ONCE = { configuration: { returnImmediately: true } };
const FILE_HEX = '89504e470d0a1a0a'.repeat(4);
const FILE = { raw: Buffer.from(FILE_HEX, 'hex').toString('base64'), mediaType: 'image/png' };
const DATA = { data: { nested: { list: [1, 2.5, 'é', true] } } };

export const STEPS = {
  stream: {
    does: 'SendStreamingMessage, with an artifact in chunks',
    expected: ECHOED,
    run: async ({ caller }) => brief(await caller.call('SendStreamingMessage', say(GREETING))),
  },
  wait: {
    does: 'SendMessage, waiting for the result',
    expected: ECHOED,
    run: async ({ caller }) => brief(await caller.call('SendMessage', say(GREETING), { follow: 'none' })),
  },
  poll: {
    does: 'SendMessage that returns at once, then GetTask until the task ends',
    expected: ECHOED,
    run: async ({ caller }) => brief(await caller.call('SendMessage', say(GREETING), { follow: 'poll' })),
  },
  push: {
    does: 'SendMessage with our webhook inline, followed by its deliveries',
    expected: ECHOED,
    async run({ caller }) {
      const call = await caller.start('SendMessage', say(GREETING), { follow: 'push', pushVia: 'inline' });
      const answer = await caller.finish(call);
      return answer.error || (await caller.events(call, 'push')).length > 0 ? brief(answer) : 'no delivery';
    },
  },
  'push later': {
    does: 'Registers our webhook on a working task, receives a delivery, and cancels',
    expected: 'canceled',
    async run(scene) {
      const { id } = await held(scene);
      return cancelOnceHeard(scene, id, await scene.caller.start('GetTask', { id }, { follow: 'push' }), 'push');
    },
  },
  subscribe: {
    does: 'SubscribeToTask on a working task, which is then canceled',
    expected: 'canceled',
    async run(scene) {
      const { id } = await held(scene);
      return cancelOnceHeard(scene, id, await scene.caller.start('SubscribeToTask', { id }), 'stream');
    },
  },
  message: {
    does: 'A direct reply, waited for and streamed',
    expected: 'message, message',
    run: async ({ caller }) =>
      list(await caller.call('SendMessage', say('tip')), await caller.call('SendStreamingMessage', say('tip'))),
  },
  continue: {
    does: 'A task that asks for input, and the answer',
    expected: 'input-required, completed',
    async run({ caller }) {
      const asked = await caller.call('SendStreamingMessage', say('ask'));
      const ids = { taskId: asked.task?.id, contextId: asked.task?.contextId };
      const answered = await caller.call('SendStreamingMessage', say('Saturday', ids));
      return answered.task?.id === ids.taskId || answered.error ? list(asked, answered) : 'another task';
    },
  },
  fail: {
    does: 'A task that fails',
    expected: 'failed',
    run: async ({ caller }) => brief(await caller.call('SendStreamingMessage', say('fail'))),
  },
  parts: {
    does: 'URL and data parts, echoed',
    expected: 'intact',
    async run({ caller, sinkUrl }) {
      const parts = [{ text: 'parts' }, { url: sinkUrl, mediaType: 'image/png' }, DATA];
      const answer = await caller.call('SendMessage', { message: { parts } });
      const echoed = answer.task?.artifacts?.[0]?.parts;
      return isDeepStrictEqual(echoed, parts) ? 'intact' : echoed ? JSON.stringify(echoed) : brief(answer);
    },
  },
  'file up': {
    does: 'Sends file bytes, and the agent says what its SDK gave it',
    expected: 'intact',
    run: ({ caller }) => sendFile(caller),
  },
  'file down': {
    does: 'Receives known file bytes',
    expected: 'intact',
    async run({ caller }) {
      const answer = await caller.call('SendMessage', say('write'));
      const raw = answer.task?.artifacts?.[0]?.parts?.[0]?.raw;
      if (raw === btoa(FILE.raw)) return 'encoded twice';
      return raw === FILE.raw ? 'intact' : (raw ?? brief(answer));
    },
  },
  get: {
    does: 'GetTask, with the latest message of its history',
    expected: 'completed, 1 message',
    async run({ caller }) {
      const { task } = await caller.call('SendMessage', say('ask'));
      await caller.call('SendMessage', say('Sunday', { taskId: task?.id, contextId: task?.contextId }));
      const answer = await caller.call('GetTask', { id: task?.id, historyLength: 1 });
      return `${list(answer)}, ${answer.task?.history?.length ?? 0} message`;
    },
  },
  list: {
    does: 'ListTasks of one context, a page at a time',
    expected: 'newer, older, end',
    onlyInV1: true,
    async run({ caller }) {
      const { task: older } = await caller.call('SendMessage', say('first'));
      const contextId = older?.contextId;
      const { task: newer } = await caller.call('SendMessage', say('second', { contextId }));
      const page = async (pageToken?: string): Promise<{ tasks?: Task[]; nextPageToken?: string }> =>
        (await caller.call('ListTasks', { contextId, pageSize: 1, pageToken })).result ?? {};
      const first = await page();
      const second = await page(first.nextPageToken);
      const names = [first, second].map(({ tasks = [] }) =>
        tasks.map(({ id }) => (id === newer?.id ? 'newer' : id === older?.id ? 'older' : 'foreign')).join('+'),
      );
      return [...names, second.nextPageToken ? 'more' : 'end'].join(', ');
    },
  },
  cancel: {
    does: 'CancelTask on a working task',
    expected: 'canceled',
    run: async (scene) => list(await scene.caller.call('CancelTask', { id: (await held(scene)).id })),
  },
  'push configs': {
    does: 'Creates, gets, lists and deletes a push config, then lists again',
    expected: 'created, found, 1 listed, deleted, 0 listed',
    async run({ caller, sinkUrl: url }) {
      const taskId = (await caller.call('SendMessage', say('ask'))).task?.id;
      const isOurs = ({ result, error }: Answer, word: string): string =>
        error?.name ?? (result?.url === url && result.taskId === taskId ? word : JSON.stringify(result));
      const count = async (): Promise<string> => {
        const { result, error } = await caller.call('ListTaskPushNotificationConfigs', { taskId });
        return error?.name ?? `${(result?.configs as unknown[] | undefined)?.length ?? 0} listed`;
      };
      const created = await caller.call('CreateTaskPushNotificationConfig', { taskId, id: 'hook-1', url });
      const key = { taskId, id: created.result?.id ?? 'hook-1' };
      return [
        isOurs(created, 'created'),
        isOurs(await caller.call('GetTaskPushNotificationConfig', key), 'found'),
        await count(),
        (await caller.call('DeleteTaskPushNotificationConfig', key)).error?.name ?? 'deleted',
        await count(),
      ].join(', ');
    },
  },
  'extended card': {
    does: 'GetExtendedAgentCard',
    expected: 'Extended',
    async run({ caller }) {
      const { card, result, error } = await caller.call('GetExtendedAgentCard', {});
      return error?.name ?? String((card ?? result)?.name);
    },
  },
  'unknown task': {
    does: 'GetTask with an invented id',
    expected: 'TaskNotFoundError',
    run: async ({ caller }) => list(await caller.call('GetTask', { id: 'no-such-task' })),
  },
  'late cancel': {
    does: 'CancelTask on a completed task',
    expected: 'TaskNotCancelableError',
    run: async ({ caller, oldTaskId }) => list(await caller.call('CancelTask', { id: oldTaskId })),
  },
} satisfies Record<string, Step>;

export type StepName = keyof typeof STEPS;
export type Results = Partial<Record<StepName, string>>;

/** Runs every step on one interface. `findings` has a message for each rule that fired. */
export async function runSteps(
  core: Core,
  target: Target,
  { hold = 'hold', omit = [] }: { hold?: string; omit?: StepName[] } = {},
): Promise<{ results: Results; findings: Record<string, string> }> {
  const sink = createServer((request, response) => request.resume().on('end', () => response.end()));
  await once(sink.listen(0, '127.0.0.1'), 'listening');
  const caller = new Caller(core, target);
  const sinkUrl = `http://127.0.0.1:${(sink.address() as AddressInfo).port}/hook`;
  const results: Results = {};
  try {
    const scene = { caller, hold, sinkUrl, oldTaskId: (await caller.call('SendMessage', say('done'))).task?.id };
    for (const [name, step] of stepsFor(target.version)) {
      if (!omit.includes(name)) results[name] = await step.run(scene);
    }
  } finally {
    sink.close();
  }
  return { results, findings: Object.fromEntries(caller.findings) };
}

export function expectedResults(version: string | undefined): Results {
  return Object.fromEntries(stepsFor(version).map(([name, step]) => [name, step.expected]));
}

function stepsFor(version: string | undefined): [StepName, Step][] {
  return (Object.entries(STEPS) as [StepName, Step][]).filter(([, step]) => version === '1.0' || !step.onlyInV1);
}

export async function sendFile(caller: Caller): Promise<string> {
  const answer = await caller.call('SendMessage', { message: { parts: [{ text: 'read' }, FILE] } });
  if (!answer.task?.artifacts) return brief(answer);
  return textOf(answer.task.artifacts[0]?.parts) === FILE_HEX ? 'intact' : 'altered';
}

async function held({ caller, hold }: Scene): Promise<Task> {
  const answer = await caller.call('SendMessage', { ...say(hold), ...AT_ONCE }, { follow: 'none' });
  if (!answer.task) throw new Error(`No task to hold: ${JSON.stringify(answer)}`);
  return answer.task;
}

/** Cancels the task as soon as the call has heard from it by that route, or has ended. */
async function cancelOnceHeard({ caller }: Scene, id: unknown, call: StartedCall, source: Source): Promise<string> {
  const heard = async (): Promise<boolean> => (await caller.events(call, source)).length > 0;
  while (!(await heard())) if (await Promise.race([call.done.then(() => true), setTimeout(100)])) break;
  await caller.call('CancelTask', { id });
  const answer = await caller.finish(call);
  return answer.error || (await heard()) ? list(answer) : 'nothing heard';
}

function list(...answers: Answer[]): string {
  return answers
    .map(({ error, task, message }) => error?.name ?? (task ? stateOf(task.status) : message && 'message'))
    .join(', ');
}

/** The state and the text of each artifact. */
function brief(answer: Answer): string {
  const texts = answer.task?.artifacts?.map(({ parts }) => textOf(parts)) ?? [];
  return texts.length > 0 ? `${list(answer)}: ${texts.join(' | ')}` : list(answer);
}
