import type { collectionsApi } from '../../shared/api/collections';
import type { Handlers } from '../../shared/api/method';
import type { Core } from '../engine/core';

export function handlers(_core: Core): Handlers<typeof collectionsApi> {
  return {};
}
