import { z } from 'zod';
import { method } from './method';

/** What the workspace remembers between launches, such as tabs and drafts. Secrets are masked on the way in. */
export const stateApi = {
  get: method(z.object({ key: z.string() })).returns<string | undefined>(),
  set: method(z.object({ key: z.string(), value: z.string() })).returns(),
};
