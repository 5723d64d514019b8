import { randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { ReceiverAnswer, ReceiverSettings, ReceiverStatus } from '../../shared/api/push';
import { httpUrl } from '../../shared/hosts';
import type { JsonObject } from '../../shared/json/json';
import { isTerminal } from '../../shared/protocol/states';
import type { Operation } from '../../shared/protocol/wire';
import type { Outcome } from '../../shared/recording/views';
import { messageOf, UserError } from '../../shared/user-error';
import type { Core } from '../engine/core';
import { hashSecret, Hook, type HookOwner, type StoredHook } from './hook';

/** A config outlives its task by this long, for late and repeated deliveries. */
const KEPT_AFTER_END = 60 * 60_000;

/** The receiver of push notifications. It has its own port, and listens from the first config on. */
export class Webhook implements HookOwner {
  answer: ReceiverAnswer = 'accept';
  private settings: ReceiverSettings = { port: 0, publicUrl: '', exposed: false };
  /** The port that 0 last gave, which registered configs still point at. */
  private lastPort = 0;
  private readonly hooks = new Map<string, Hook>();
  private listening: Promise<Server> | undefined;
  private address: string | undefined;
  private problem: string | undefined;
  private resumed: Promise<void> | undefined;

  constructor(private readonly core: Core) {
    core.onClose(() => this.stopListening());
  }

  get status(): ReceiverStatus {
    const registrations = [...this.hooks.values()]
      .map(({ stored: { secretHash: _hash, exchange: _exchange, endedAt: _endedAt, ...registration } }) => registration)
      .sort((a, b) => b.createdAt - a.createdAt);
    return {
      settings: this.settings,
      answer: this.answer,
      address: this.address,
      problem: this.problem,
      registrations,
    };
  }

  /** Takes up the workspace's settings and configs from an earlier launch. A command starts afresh. */
  resume(): Promise<void> {
    return (this.resumed ??= this.core.workspace ? this.load() : Promise.resolve());
  }

  async configure(settings: ReceiverSettings): Promise<void> {
    const publicUrl = settings.publicUrl.trim();
    if (publicUrl && !httpUrl(publicUrl)) {
      throw new UserError(`The public URL “${publicUrl}” must start with http:// or https://.`, 'usage');
    }
    await this.resume();
    const wanted = this.listening !== undefined || this.hooks.size > 0;
    this.settings = { ...settings, publicUrl };
    this.problem = undefined;
    await this.stopListening();
    await this.saveSettings();
    if (wanted) await this.listen();
    this.announce();
  }

  /** A new config, whose deliveries go into a recording. */
  async open(agent: string, recordingId: string): Promise<Hook> {
    await this.resume();
    const { port } = (await this.listen()).address() as AddressInfo;
    const id = randomUUID();
    const secret = randomBytes(24).toString('base64url');
    this.core.secrets.remember([secret]);
    const base = (this.settings.publicUrl || `http://127.0.0.1:${port}`).replace(/\/+$/, '');
    const about = { id, url: `${base}/hook/${id}`, agent, recordingId, configId: id, createdAt: Date.now() };
    const hook = new Hook({ ...about, secretHash: hashSecret(secret) }, this, secret);
    this.hooks.set(id, hook);
    await this.save(hook);
    return hook;
  }

  /** Deletes the config at the agent. It stops being accepted even if the agent cannot be told. */
  async unregister(id: string): Promise<void> {
    const hook = this.hooks.get(id);
    if (!hook) return;
    const { taskId, configId, endedAt } = hook.stored;
    try {
      if (taskId === undefined || endedAt) return;
      const { error } = await this.callAbout(hook, 'DeleteTaskPushNotificationConfig', { taskId, id: configId });
      if (error) throw new UserError(`The config is no longer accepted here, but the agent kept it. ${error.message}`);
    } finally {
      await this.discard(hook);
    }
  }

  /** Stops accepting a config that a call has deleted at its agent. */
  async forget(agent: string, { taskId, id }: JsonObject): Promise<void> {
    await this.resume();
    for (const hook of this.hooks.values()) {
      const { stored } = hook;
      if (stored.agent === agent && stored.taskId === taskId && stored.configId === id) await this.discard(hook);
    }
  }

  async save(hook: Hook): Promise<void> {
    if (!this.hooks.has(hook.id)) return;
    if (this.core.workspace) await this.core.recorder.putDocument('push', hook.id, JSON.stringify(hook.stored));
    this.announce();
  }

  async discard(hook: Hook): Promise<void> {
    this.hooks.delete(hook.id);
    if (this.core.workspace) await this.core.recorder.deleteDocument('push', hook.id);
    this.announce();
  }

  announce(): void {
    this.core.emit('receiverChanged', this.status);
  }

  private async load(): Promise<void> {
    const { recorder } = this.core;
    const saved = await recorder.getDocument('setting', 'receiver');
    if (saved) ({ settings: this.settings, lastPort: this.lastPort } = JSON.parse(saved));
    for (const { key, text } of await recorder.listDocuments('push')) {
      const stored = JSON.parse(text) as StoredHook;
      if (Date.now() - (stored.endedAt ?? Infinity) > KEPT_AFTER_END) await recorder.deleteDocument('push', key);
      else this.hooks.set(key, new Hook(stored, this));
    }
    // A failure shows in the status.
    if (this.hooks.size > 0) await this.listen().catch(() => {});
  }

  private async saveSettings(): Promise<void> {
    const { settings, lastPort, core } = this;
    if (core.workspace) await core.recorder.putDocument('setting', 'receiver', JSON.stringify({ settings, lastPort }));
  }

  private listen(): Promise<Server> {
    return (this.listening ??= this.bind().finally(() => this.announce()));
  }

  private async bind(): Promise<Server> {
    const { createServer } = await import('node:http');
    const { port: chosen, exposed } = this.settings;
    const port = chosen || this.lastPort;
    const server = createServer((request, response) => void this.handle(request, response));
    // Without a host, Node listens on every IPv4 and IPv6 address.
    const listenOn = (on: number): Promise<unknown> =>
      once(server.listen(on, exposed ? undefined : '127.0.0.1'), 'listening');
    this.problem = undefined;
    try {
      await listenOn(port).catch((error: unknown) => {
        if (chosen) throw error;
        if (this.hooks.size > 0) this.problem = `Port ${port} is taken, so earlier configs cannot reach this receiver.`;
        return listenOn(0);
      });
    } catch (error) {
      this.listening = undefined;
      const { code } = error as NodeJS.ErrnoException;
      const cause = code === 'EADDRINUSE' ? ', which another program is using' : ` (${code})`;
      this.problem = `The webhook receiver cannot listen on port ${port}${cause}. Choose another port.`;
      throw new UserError(this.problem);
    }
    const bound = (server.address() as AddressInfo).port;
    this.address = `${exposed ? '0.0.0.0' : '127.0.0.1'}:${bound}`;
    if (!this.problem) this.lastPort = bound;
    await this.saveSettings();
    return server;
  }

  private async stopListening(): Promise<void> {
    const server = await this.listening?.catch(() => undefined);
    this.listening = this.address = undefined;
    server?.close().closeAllConnections();
  }

  private async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { receiveDelivery, reply } = await import('./receive-delivery');
    // A tunnel may or may not strip the public URL's path.
    const hook = this.hooks.get(/\/hook\/([\w-]+)\/?(?:\?|$)/.exec(request.url ?? '')?.[1] ?? '');
    if (!hook) return reply(response, 404);
    try {
      const progress = await receiveDelivery(this.core, hook, hook.answer ?? this.answer, request, response);
      if (!progress || hook.delivered(progress.state) || !isTerminal(progress.state) || hook.stored.endedAt) return;
      if (!this.core.workspace || this.core.calls.isRunning(hook.stored.recordingId, hook.stored.exchange)) return;
      await hook.note({ endedAt: Date.now() });
      await this.callAbout(hook, 'GetTask', { id: progress.task?.id });
    } catch (error) {
      const deleted = error instanceof UserError && error.code === 'not-found';
      if (!response.headersSent) reply(response, deleted ? 410 : 503);
      if (deleted) return this.discard(hook).catch(() => {});
      this.problem = messageOf(error);
      this.announce();
    }
  }

  /** A call on a config's task, made the way that its own call was. */
  private async callAbout({ stored }: Hook, operation: Operation, params: object): Promise<Outcome> {
    const { recordingId, exchange = 0 } = stored;
    const { recallRequest } = await import('../calls/recall');
    const original = await recallRequest(this.core, recordingId, exchange);
    const request = { ...original, operation, recordingId, params: JSON.stringify(params), follow: 'none' as const };
    return (await this.core.calls.run({ ...request, disconnectAfter: undefined })).outcome;
  }
}
