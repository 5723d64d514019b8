import { z } from 'zod';
import { SCOPES, type CheckReport } from '../conformance/check-report';
import { callRequest } from './calls';
import { method } from './method';

/** Messages that lead this agent into the states that some probes need. */
const prompts = z.object({
  /** Has a short answer and no side effects. */
  ordinary: z.string().optional(),
  /** Starts a task that runs for ten seconds or more. */
  long: z.string().optional(),
  input: z.string().optional(),
  auth: z.string().optional(),
});
export type Prompts = z.infer<typeof prompts>;

const which = z.object({ agent: z.string(), scope: z.enum(SCOPES) });

const checkRequest = callRequest
  .pick({ binding: true, version: true, url: true, tenant: true, headers: true, timeoutSeconds: true })
  .extend({
    ...which.shape,
    prompts: prompts.optional(),
    /** The token, API key or `user:password` of someone who must not see the signed-in user's tasks. */
    otherIdentity: z.string().optional(),
    /** Rule ids, or groups such as `push`. The probes that the others build on run all the same. */
    only: z.array(z.string()).optional(),
    /** Rule ids. Their findings are left out, and their probes count as not tested. */
    mute: z.array(z.string()).optional(),
    /** Waits long enough to judge how the agent retries and gives up on a webhook. */
    patient: z.boolean().optional(),
  });
/** `timeoutSeconds` limits each probe. */
export type CheckRequest = z.infer<typeof checkRequest>;

export const conformanceApi = {
  /** Resolves when the check has ended and cleaned up. */
  run: method(checkRequest).returns(),
  stop: method(which).returns(),
  /** The check that is running, or else the last one. */
  report: method(which).returns<CheckReport | undefined>(),
  /** Known only for the demo agent. */
  knownPrompts: method(z.object({ agent: z.string() })).returns<Prompts>(),
};

export interface ConformanceEvents {
  checkChanged: { agent: string };
}
