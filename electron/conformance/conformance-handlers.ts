import type { conformanceApi } from '../../shared/api/conformance';
import type { Handlers } from '../../shared/api/method';
import type { CheckReport } from '../../shared/conformance/check-report';
import { UserError } from '../../shared/user-error';
import { lastDemoSite } from '../demo/demo-host';
import type { Core } from '../engine/core';
import { checkKey, lastReport } from './check-store';

const DEMO_PROMPTS = { long: 'slow 20', input: 'ask', auth: 'auth' };

export function handlers(core: Core): Handlers<typeof conformanceApi> {
  const running = new Map<string, { stopper: AbortController; report?: CheckReport }>();
  const ending = new Set<Promise<unknown>>();
  core.onClose(() => {
    for (const { stopper } of running.values()) stopper.abort();
    return Promise.allSettled(ending);
  });

  return {
    async run(request) {
      const { agent, scope } = request;
      const key = checkKey(agent, scope);
      if (running.has(key)) throw new UserError('This agent is being checked already.');
      const run: NonNullable<ReturnType<typeof running.get>> = { stopper: new AbortController() };
      const { signal } = run.stopper;
      const onProgress = (report?: CheckReport): void => {
        run.report = report;
        core.emit('checkChanged', { agent });
      };
      running.set(key, run);
      const work = import('./run-check').then(({ runCheck }) => runCheck(core, request, { signal, onProgress }));
      ending.add(work);
      try {
        await work;
      } catch (error) {
        if (!signal.aborted || run.report) throw error;
      } finally {
        ending.delete(work);
        running.delete(key);
        onProgress();
      }
    },
    stop: ({ agent, scope }) => running.get(checkKey(agent, scope))?.stopper.abort(),
    report: ({ agent, scope }) => running.get(checkKey(agent, scope))?.report ?? lastReport(core, agent, scope),
    knownPrompts: async ({ agent }) => ((await lastDemoSite(core))?.url === agent ? DEMO_PROMPTS : {}),
  };
}
