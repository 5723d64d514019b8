import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { handlers } from '../../electron/auth/auth-handlers';
import { createCore } from '../../electron/engine/core';
import type { CallRequest } from '../../shared/api/calls';

/** An engine in a new data folder, with the methods that the sign-in form calls. */
export function openSignInWorkspace() {
  const home = mkdtempSync(join(tmpdir(), 'lens-sign-in-'));
  const core = createCore({ home, workspace: true });
  return {
    home,
    core,
    auth: handlers(core),
    /** Sends a message, and gives the task's state or the error. */
    async send(agent: string, more: Partial<CallRequest> = {}, text = 'hello') {
      const params = JSON.stringify({ message: { parts: [{ text }] } });
      const { recordingId, exchange } = await core.calls.run({ agent, operation: 'SendMessage', params, ...more });
      const json = await core.recorder.outcomeJson(recordingId, exchange);
      const { task, error } = JSON.parse(json);
      const { items: exchanges } = await core.recorder.exchanges(recordingId, 0, 20);
      return { outcome: error ? `${error.name}: ${error.message}` : task?.status.state, json, exchanges };
    },
    async close() {
      await core.close();
      rmSync(home, { recursive: true });
    },
  };
}
export type SignInWorkspace = ReturnType<typeof openSignInWorkspace>;

export const COMPLETED = 'TASK_STATE_COMPLETED';
