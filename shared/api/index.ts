import { agentsApi, type AgentEvents } from './agents';
import { authApi, type AuthEvents } from './auth';
import { callsApi } from './calls';
import { collectionsApi, type CollectionEvents } from './collections';
import { conformanceApi, type ConformanceEvents } from './conformance';
import { demoApi } from './demo';
import { doctorApi, type DoctorEvents } from './doctor';
import type { Client } from './method';
import { pushApi, type PushEvents } from './push';
import { recordingsApi, type RecordingEvents } from './recordings';
import { relayApi, type RelayEvents } from './relay';
import { stateApi } from './state';
import { tracesApi, type TraceEvents } from './traces';

/** Every method of the engine, by group. The window and the browser call these and nothing else. */
export const api = {
  agents: agentsApi,
  auth: authApi,
  calls: callsApi,
  collections: collectionsApi,
  conformance: conformanceApi,
  demo: demoApi,
  doctor: doctorApi,
  push: pushApi,
  recordings: recordingsApi,
  relay: relayApi,
  state: stateApi,
  traces: tracesApi,
};
export type Api = typeof api;
export type EngineClient = { [Group in keyof Api]: Client<Api[Group]> };

interface CoreEvents {
  /** A sentence about the program as a whole, such as a full disk or a missing keychain. */
  notice: { message: string };
}

export type EngineEvents = CoreEvents &
  AgentEvents &
  AuthEvents &
  PushEvents &
  CollectionEvents &
  TraceEvents &
  RelayEvents &
  DoctorEvents &
  ConformanceEvents &
  RecordingEvents;
