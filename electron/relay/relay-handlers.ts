import type { relayApi } from '../../shared/api/relay';
import type { Handlers } from '../../shared/api/method';
import type { Core } from '../engine/core';

export function handlers(_core: Core): Handlers<typeof relayApi> {
  return {};
}
