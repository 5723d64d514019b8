import type { conformanceApi } from '../../shared/api/conformance';
import type { Handlers } from '../../shared/api/method';
import type { Core } from '../engine/core';

export function handlers(_core: Core): Handlers<typeof conformanceApi> {
  return {};
}
