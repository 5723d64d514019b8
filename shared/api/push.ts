import { z } from 'zod';
import { method } from './method';

const receiverSettings = z.object({
  /** 0 takes a free port, and keeps it for later launches. */
  port: z.number().int().min(0).max(65535),
  /** What agents are told to call, for a tunnel or a container. */
  publicUrl: z.string(),
  /** Listens on every interface rather than on loopback. */
  exposed: z.boolean(),
});
export type ReceiverSettings = z.infer<typeof receiverSettings>;

const answer = z.enum(['accept', 'fail', 'stall']);
/** How the receiver answers a valid delivery: 200, 500 or never. */
export type ReceiverAnswer = z.infer<typeof answer>;

/** A push config that points at our receiver. */
export interface Registration {
  id: string;
  url: string;
  agent: string;
  recordingId: string;
  taskId?: string;
  /** The id that the agent gave the config. */
  configId?: string;
  createdAt: number;
}

export interface ReceiverStatus {
  settings: ReceiverSettings;
  answer: ReceiverAnswer;
  /** `host:port` while listening. It starts with the first config. */
  address?: string;
  problem?: string;
  registrations: Registration[];
}

export const pushApi = {
  status: method(z.void()).returns<ReceiverStatus>(),
  configure: method(receiverSettings).returns<ReceiverStatus>(),
  answerWith: method(z.object({ answer })).returns(),
  /** Deletes the config at the agent and stops accepting its deliveries. */
  unregister: method(z.object({ id: z.string() })).returns(),
};

export interface PushEvents {
  receiverChanged: ReceiverStatus;
}
