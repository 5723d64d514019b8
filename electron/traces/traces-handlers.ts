import type { tracesApi } from '../../shared/api/traces';
import type { Handlers } from '../../shared/api/method';
import type { Core } from '../engine/core';

export function handlers(_core: Core): Handlers<typeof tracesApi> {
  return {};
}
