import type { demoApi } from '../../shared/api/demo';
import type { Handlers } from '../../shared/api/method';
import type { Core } from '../engine/core';
import { hostDemo } from './demo-host';

export function handlers(core: Core): Handlers<typeof demoApi> {
  return { start: async () => ({ url: (await hostDemo(core, { mayMove: true })).url }) };
}
