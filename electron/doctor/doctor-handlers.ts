import type { doctorApi } from '../../shared/api/doctor';
import type { Handlers } from '../../shared/api/method';
import type { Core } from '../engine/core';

export function handlers(_core: Core): Handlers<typeof doctorApi> {
  return {};
}
