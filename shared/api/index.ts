import { agentsApi, type AgentEvents } from './agents';
import { authApi, type AuthEvents } from './auth';
import { callsApi } from './calls';
import { demoApi } from './demo';
import type { Client } from './method';
import { pushApi, type PushEvents } from './push';
import { recordingsApi, type RecordingEvents } from './recordings';
import { stateApi } from './state';

/** Every method of the engine, by group. The window and the browser call these and nothing else. */
export const api = {
  agents: agentsApi,
  auth: authApi,
  calls: callsApi,
  demo: demoApi,
  push: pushApi,
  recordings: recordingsApi,
  state: stateApi,
};
export type Api = typeof api;
export type EngineClient = { [Group in keyof Api]: Client<Api[Group]> };

export type EngineEvents = AgentEvents & AuthEvents & PushEvents & RecordingEvents;
