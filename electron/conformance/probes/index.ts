import type { Probe } from '../probe';
import { AUTH_PROBES } from './auth-probes';
import { BINDING_PROBES } from './binding-probes';
import { CAPABILITY_PROBES } from './capability-probes';
import { EXTENSION_PROBES } from './extension-probes';
import { ORDINARY_USE } from './interface-probes';
import { LIST_PROBES } from './list-probes';
import { PUSH_PROBES } from './push-probes';
import { SEND_PROBES } from './send-probes';
import { STREAM_PROBES } from './stream-probes';
import { FINISHED_TASK_PROBES, TASK_PROBES } from './task-probes';
import { VERSION_PROBES } from './version-probes';

export { GRID_PROBES, ORDINARY_STREAM, ORDINARY_USE } from './interface-probes';

/** In running order. The first makes the finished task that others read, and the last ones may spoil it. */
export const PROBES: Probe[] = [
  ORDINARY_USE,
  ...SEND_PROBES,
  ...TASK_PROBES,
  ...LIST_PROBES,
  ...STREAM_PROBES,
  ...PUSH_PROBES,
  ...CAPABILITY_PROBES,
  ...VERSION_PROBES,
  ...EXTENSION_PROBES,
  ...AUTH_PROBES,
  ...BINDING_PROBES,
  ...FINISHED_TASK_PROBES,
];
