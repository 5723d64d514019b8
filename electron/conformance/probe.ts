import type { CheckRequest } from '../../shared/api/conformance';
import type { Agent } from '../../shared/card/agent';
import type { Card } from '../../shared/card/card';
import type { CheckReport, Evidence, GridCell } from '../../shared/conformance/check-report';
import type { State } from '../../shared/protocol/states';
import type { Endpoint } from '../../shared/protocol/wire';
import type { RuleId } from '../../shared/rules/finding';
import type { Core } from '../engine/core';
import type { Trial } from './trial';

/** Puts one rule to the test on one interface. It runs on the versions that its rule is for. */
export interface Probe {
  rule: RuleId;
  /** What must hold. */
  title: string;
  appliesTo?(endpoint: Endpoint, all: readonly Endpoint[]): boolean;
  /** A probe that bends its requests trusts the passive rules only on the shape of errors, or not at all. */
  passive?: 'errors' | 'none';
  /** It may wait for `Timing.webhook` on top of its time limit. */
  waitsOnWebhook?: true;
  run(trial: Trial): Promise<void>;
}

/** Ends a probe as not tested. Its message is the reason. */
export class NotTested extends Error {}

export function need(condition: unknown, reason: string): asserts condition {
  if (!condition) throw new NotTested(reason);
}

/** How long, in milliseconds, the check waits before it draws a conclusion. */
export const TIMING = {
  /** For something that should follow at once, such as the effect of a cancel. */
  moment: 2000,
  /** For the next events of a running task. */
  events: 5000,
  /** Past the 30 s within which §13.2 has an agent give up on a webhook. */
  webhook: 40_000,
};
export type Timing = typeof TIMING;

/** One run of the check. */
export interface Check {
  core: Core;
  request: CheckRequest;
  agent: Agent;
  card: Card;
  /** The agent as calls see it, which may be by its extended card. */
  callable: Agent;
  report: CheckReport;
  timing: Timing;
  stopped: AbortSignal;
  /** Of the tasks that it has created. */
  taskIds: Set<string>;
}

export interface OwnTask {
  id: string;
  contextId?: string;
  state: State;
}

/** How an interface answered a request that all are sent. */
export interface Observation {
  answer: string;
  /** The part of the answer that must be the same on every binding. */
  essence: string;
  evidence: Evidence;
}

/** One interface, with what earlier probes have learnt of it. */
export interface Target {
  endpoint: Endpoint;
  label: string;
  cell: GridCell;
  observations: Map<string, Observation>;
  /** Why no further probe can run here. */
  blocked?: string;
  takesMessages?: boolean;
  /** It takes them only by SendStreamingMessage. */
  streamsOnly?: boolean;
  /** The ordinary message leads to input-required. */
  asksForInput?: boolean;
  /** It makes even a returnImmediately call wait. */
  blocks?: boolean;
  /** A task of ours in a terminal state, or why there is none. */
  finished?: OwnTask | string;
}
