import { statSync } from 'node:fs';
import type { CallRequest } from '../../shared/api/calls';
import type { Item } from '../../shared/api/collections';
import { parentOf, YAML_EXTENSION } from '../../shared/collections/paths';
import { inherit } from '../../shared/collections/request-file';
import { differencesIn, isFailure, STOPPED, tally, wasStopped } from '../../shared/collections/run-results';
import type { Lane, RequestResult } from '../../shared/collections/run-results';
import { mapStrings } from '../../shared/collections/variables';
import { parseJson, type JsonObject } from '../../shared/json/json';
import { supports } from '../../shared/protocol/operations';
import { interfaceLabel, mergeHeaders } from '../../shared/protocol/wire';
import { messageOf, UserError } from '../../shared/user-error';
import { diagnose } from '../doctor/diagnose';
import { prepareCheckThread } from './check-threads';
import { judge, rulesOf } from './judge';
import { Resolver } from './resolver';

const DEFAULT_TIMEOUT_SECONDS = 120;

export interface RunOptions {
  /** A folder or a request. '' is the whole collection. */
  path: string;
  matrix?: boolean;
  /** From the command line. They replace what the files say. */
  overrides?: Partial<Pick<CallRequest, 'binding' | 'version' | 'headers' | 'timeoutSeconds'>>;
  /** Stops after the first failure. */
  bail?: boolean;
  /** Rules to leave out, besides the collection's. */
  mute?: string[];
  signal: AbortSignal;
  onStart?(name: string, total: number): void;
  onResult?(result: RequestResult, total: number): unknown;
}

type Subject = Pick<RequestResult, 'path' | 'name' | 'operation' | 'folders' | 'lane'>;

/** Sends a collection's requests one after another, and makes their checks. */
export class Run {
  readonly results: RequestResult[] = [];
  private readonly exchanges = new Map<RequestResult, number>();
  private readonly cardsRead = new Set<string>();
  private readonly offers = new Map<string, Promise<Lane[]>>();

  constructor(
    readonly resolver: Resolver,
    private readonly options: RunOptions,
  ) {}

  async go(): Promise<void> {
    const { core, collection, setting } = this.resolver;
    const { matrix, bail, onStart, onResult } = this.options;
    prepareCheckThread();
    const requests = await requestsAt(this.resolver, this.options.path);
    const lanes = matrix ? await this.lanesFor(requests) : [undefined];
    const total = requests.length * lanes.length;
    const folders = new Map<string, string[]>([['', []]]);
    const namesOf = (folder: string): string[] =>
      folders.getOrInsertComputed(folder, () => [
        ...namesOf(parentOf(folder)),
        collection.entry(folder, 'folder').name,
      ]);
    let whyEnded: string | undefined;
    for (const lane of lanes) {
      // Each lane holds a conversation of its own.
      const resolver = lane ? new Resolver(core, collection, setting) : this.resolver;
      for (const { path, name, operation } of requests) {
        const about = { path, name, operation, folders: namesOf(parentOf(path)), lane: lane && interfaceLabel(lane) };
        if (!whyEnded) onStart?.(name, total);
        const result: RequestResult = whyEnded
          ? { ...about, checks: [], verdict: 'skipped', reason: { message: whyEnded } }
          : await this.send(resolver, about, lane);
        this.results.push(result);
        await onResult?.(result, total);
        if (wasStopped(result)) whyEnded = 'Not sent: the run was stopped.';
        else if (bail && isFailure(result)) whyEnded = 'Not sent: the run ended at a failure.';
      }
    }
  }

  /** Each request has the members that `send --json` prints, with numbers as they were sent. */
  async jsonReport(): Promise<string> {
    const { core, collection, setting } = this.resolver;
    const requests = [];
    for (const result of this.results) {
      const { path, name, operation, lane, verdict, reason, checks, findings = [], milliseconds, trace } = result;
      const exchange = this.exchanges.get(result);
      const json = exchange === undefined ? '{}' : await core.recorder.outcomeJson(result.recordingId!, exchange);
      requests.push({
        name,
        file: path,
        operation,
        interface: lane,
        verdict,
        reason: reason?.message,
        milliseconds,
        trace,
        checks: checks.map(({ event: _event, ...check }) => check),
        ...(parseJson(json) as JsonObject),
        findings: findings.map(({ event: _event, ...finding }) => finding),
      });
    }
    const findings = new Map<string, (typeof requests)[number]['findings'][number]>();
    for (const finding of requests.flatMap((request) => request.findings)) {
      const key = `${finding.rule} ${finding.message}`;
      findings.set(key, { ...finding, count: finding.count + (findings.get(key)?.count ?? 0) });
    }
    return JSON.stringify({
      collection: collection.name,
      environment: setting.environment,
      ...tally(this.results),
      stopped: this.results.some(wasStopped) || undefined,
      requests,
      differences: this.options.matrix ? differencesIn(this.results) : undefined,
      findings: [...findings.values()],
    });
  }

  private async send(resolver: Resolver, subject: Subject, lane: Lane | undefined): Promise<RequestResult> {
    const { core, collection } = resolver;
    const { path, name } = subject;
    const { signal } = this.options;
    const about = { ...subject, checks: [] };
    let recordingId: string | undefined;
    try {
      signal.throwIfAborted();
      const own = collection.read('request', path);
      const skipped = lane && (await this.whySkipped(resolver, path, lane));
      if (skipped) return { ...about, verdict: 'skipped', reason: { message: skipped } };
      const [request, rules] = await Promise.all([
        this.callFor(resolver, path, lane),
        rulesOf(resolver, parentOf(path), own),
      ]).finally(() => Object.keys(own.capture ?? {}).forEach((key) => resolver.captured.set(key, undefined)));
      const cached = this.cardsRead.has(request.agent) || undefined;
      const call = await core.calls.start(request, { kind: 'run', title: name, signal, cached });
      this.cardsRead.add(request.agent);
      recordingId = call.recordingId;
      await call.done;
      signal.throwIfAborted();
      rules.mute = [...(rules.mute ?? []), ...(this.options.mute ?? [])];
      const { checks, captured, artifacts, outcome } = await judge(
        core,
        call.recordingId,
        call.exchange,
        rules,
        signal,
      );
      for (const [key, value] of captured) resolver.captured.set(key, value);
      const result: RequestResult = {
        ...about,
        verdict: checks.every(({ passed }) => passed) ? 'passed' : 'failed',
        checks,
        artifacts,
        recordingId,
        state: outcome.task?.state,
        errorName: outcome.error?.name,
        findings: outcome.findings,
        milliseconds: Math.round(outcome.duration),
      };
      if (result.verdict === 'failed') {
        result.diagnosis = mapStrings(await diagnose(core, call.recordingId), core.secrets.maskText);
      }
      this.exchanges.set(result, call.exchange);
      return result;
    } catch (error) {
      return { ...about, verdict: 'error', recordingId, reason: signal.aborted ? STOPPED : this.reasonFor(error) };
    }
  }

  private reasonFor(error: unknown): RequestResult['reason'] {
    const { core } = this.resolver;
    const { code, details } = error instanceof UserError ? error : ({} as Partial<UserError>);
    // The window offers a button instead.
    const advice =
      details?.secret && !core.workspace
        ? ` Give --secret-env ${details.secret}=VAR, or set it under Secrets in the window.`
        : '';
    return { message: core.secrets.maskText(messageOf(error)) + advice, code, details };
  }

  private async callFor(resolver: Resolver, path: string, lane?: Lane): Promise<CallRequest> {
    const { binding, version, headers = [], timeoutSeconds } = { ...this.options.overrides, ...lane };
    const own = resolver.collection.read('request', path);
    const chosen = { ...own, binding: own.binding ?? binding, protocol: own.protocol ?? version };
    const call = await resolver.resolve(parentOf(path), chosen);
    const replaced = headers.map(([name]) => name.toLowerCase());
    return {
      ...call,
      headers: [...(call.headers ?? []).filter(([name]) => !replaced.includes(name.toLowerCase())), ...headers],
      timeoutSeconds: timeoutSeconds ?? call.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS,
    };
  }

  private async whySkipped(resolver: Resolver, path: string, lane: Lane): Promise<string | undefined> {
    const own = resolver.collection.read('request', path);
    const { binding = lane.binding, protocol = lane.version, operation } = own;
    if (binding !== lane.binding || protocol !== lane.version) return 'The request names another interface.';
    if (!supports(lane, operation)) return `A2A ${lane.version} has no ${operation}.`;
    const offered = await this.offeredFor(resolver, path);
    if (!offered.some((other) => interfaceLabel(other) === interfaceLabel(lane)))
      return 'Its agent does not offer this.';
    const usual = offered.find((other) => (own.binding ?? other.binding) === other.binding);
    const isUsual = usual?.binding === lane.binding && (own.protocol ?? usual.version) === lane.version;
    return own.wire && !isUsual ? 'A raw request has only one form.' : undefined;
  }

  /** Every binding and version in the cards of the requests' agents. */
  private async lanesFor(requests: Item[]): Promise<(Lane | undefined)[]> {
    const { binding, version } = this.options.overrides ?? {};
    const lanes = new Map<string, Lane>();
    let failure: unknown;
    for (const { path } of requests) {
      const offered = await this.offeredFor(this.resolver, path).catch((error: unknown) => void (failure ??= error));
      for (const lane of offered ?? []) {
        if ((binding ?? lane.binding) === lane.binding && (version ?? lane.version) === lane.version) {
          lanes.set(interfaceLabel(lane), { binding: lane.binding, version: lane.version });
        }
      }
    }
    if (lanes.size > 0) return [...lanes.values()];
    // A run that is stopped this early still reports on each request.
    if (this.options.signal.aborted) return [undefined];
    throw failure ?? new UserError('The card lists no interface for a matrix run.');
  }

  private async offeredFor(resolver: Resolver, path: string): Promise<Lane[]> {
    const { core, collection } = resolver;
    const own = collection.read('request', path);
    const { agent: written, headers: fields, auth: signIn } = inherit(collection.levels(parentOf(path)), own);
    const probe = { agent: written, headers: fields, auth: signIn, variables: own.variables, operation: own.operation };
    const { agent, headers = [], auth, allowOrigins } = await resolver.resolve(parentOf(path), probe);
    if (!this.offers.has(agent)) {
      const { signal, overrides } = this.options;
      const asked = { headers: mergeHeaders(headers, overrides?.headers ?? []), auth, allowOrigins, signal };
      this.offers.set(
        agent,
        core.agents.resolve(agent, asked).then(({ endpoints }) => endpoints),
      );
    }
    return this.offers.get(agent)!;
  }
}

/** Throws if there is nothing to run, so that a wrong path or environment never passes. */
export async function requestsAt({ collection, setting }: Resolver, path: string): Promise<Item[]> {
  collection.settings();
  if (setting.environment !== undefined) collection.environment(setting.environment);
  const isFolder = statSync(collection.locate(path), { throwIfNoEntry: false })?.isDirectory();
  if (!isFolder && !YAML_EXTENSION.test(path)) throw new UserError(`${path} is no folder or request file.`, 'usage');
  const items = isFolder ? await collection.itemsBelow(path) : [collection.entry(path, 'request')];
  const requests = items.filter(({ kind }) => kind === 'request');
  if (requests.length === 0) throw new UserError(`${path || collection.name} holds no requests.`, 'usage');
  return requests;
}
