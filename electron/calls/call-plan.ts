import { randomUUID } from 'node:crypto';
import type { CallRequest } from '../../shared/api/calls';
import type { Agent } from '../../shared/card/agent';
import { chooseEndpoint } from '../../shared/card/choose-endpoint';
import { httpUrl } from '../../shared/hosts';
import { isJsonObject, parseJson, type JsonObject } from '../../shared/json/json';
import { encodeRequest } from '../../shared/protocol/encode-request';
import { OPERATION_INFO } from '../../shared/protocol/operations';
import { mergeHeaders, type Endpoint, type Operation, type WireRequest } from '../../shared/protocol/wire';
import { textToWire } from '../../shared/protocol/wire-text';
import type { Source } from '../../shared/recording/frame';
import { messageOf, UserError } from '../../shared/user-error';
import { placeCredential } from '../auth/place-credentials';
import type { Core } from '../engine/core';
import type { RecordingWriter } from '../recorder/recording-writer';
import type { RecordedSend } from '../transports/send-recorded';

/** One request within a call: the user's own, or a poll, registration or retry that follows from it. */
export interface Step {
  operation: Operation;
  params: JsonObject;
  source?: Source;
  /** Why it is tried again in its other form. */
  retry?: string;
  /** The id of the receiver's config that it registers. */
  registers?: string;
  /** The user's hand-edited request, in place of what `params` would give. */
  wire?: CallRequest['wire'];
}

interface PlanOptions {
  signal?: AbortSignal;
  /** Makes no request for a card that is remembered. */
  cached?: true;
  streamIfOffered?: boolean;
  /** Nobody waits to answer the agent's question, as in a collection's run. */
  unattended?: boolean;
}

/** Unless a length is named, some 0.3 servers give no history at all. */
const WHOLE_HISTORY = 100_000;

/** A request with its agent and endpoint found, which can encode the steps of the call. */
export class CallPlan {
  private nextRequestId = 1;
  private keyedUrl?: Promise<string | undefined>;

  private constructor(
    readonly core: Core,
    readonly request: CallRequest,
    readonly agent: Agent,
    readonly endpoint: Endpoint,
    readonly first: Step,
    /** In the workspace someone is watching, and can stop the call. */
    readonly attended: boolean,
  ) {}

  static async make(core: Core, asked: CallRequest, options: PlanOptions): Promise<CallPlan> {
    const { streamIfOffered, unattended, ...find } = options;
    const { wire, headers, auth, allowOrigins, binding, url } = asked;
    const params = wire ? {} : completeParams(asked);
    const cardOptional = binding === 'grpc' || url || wire ? true : undefined;
    const agent = await core.agents.resolve(asked.agent, { headers, auth, allowOrigins, cardOptional, ...find });
    const operation = streamIfOffered && !agent.streaming ? 'SendMessage' : asked.operation;
    const [first, attended] = [{ operation, params, wire }, core.workspace && !unattended];
    return new CallPlan(core, { ...asked, operation }, agent, chooseEndpoint(agent, asked), first, attended);
  }

  get continuesTask(): boolean {
    const { message } = this.first.params;
    return isJsonObject(message) && message.taskId !== undefined;
  }

  /** Without the credentials of the agent's sign-in. */
  encode({ operation, params, retry, wire }: Step): WireRequest {
    const { request, endpoint, agent } = this;
    if (wire) return textToWire(wire, endpoint.binding);
    const required = agent.extensions.filter((extension) => extension.required).map(({ uri }) => uri);
    const asksHistory = operation === 'GetTask' && endpoint.version === '0.3' && params.historyLength === undefined;
    const explicit = asksHistory ? { ...params, historyLength: WHOLE_HISTORY } : params;
    const encoded = encodeRequest(endpoint, operation, explicit, {
      requestId: this.nextRequestId++,
      extensions: [...new Set([...(request.extensions ?? []), ...required])],
      restMediaType: request.restMediaType,
      base64FileBytes: request.base64FileBytes,
      alternate: retry !== undefined,
    });
    const custom = (request.headers ?? []).filter(([name]) => name.trim());
    return {
      ...encoded,
      headers: mergeHeaders(
        encoded.headers,
        custom.map(([name, value]) => [name.trim(), value.trim()]),
      ),
    };
  }

  /** A key in the query of the agent's address opened its card, so calls to the same origin carry it too. */
  private async withAddressKeys(request: WireRequest): Promise<WireRequest> {
    const { core, agent } = this;
    this.keyedUrl ??= core.agents.store.get(agent.address).then((held) => core.agents.keyedUrl(agent.address, held));
    const keyed = httpUrl(await this.keyedUrl);
    if (keyed?.origin !== new URL(request.url).origin || this.request.auth) return request;
    const { searchParams: plain } = new URL(agent.address);
    return [...keyed.searchParams]
      .filter(([name]) => !plain.has(name))
      .reduce((placed, [name, value]) => placeCredential(placed, { in: 'query', name, value }, []), request);
  }

  /** Encodes a step and adds credentials. Throws a UserError, and sends nothing, if the step cannot be made. */
  async prepare(step: Step, writer: RecordingWriter, signal: AbortSignal): Promise<RecordedSend> {
    const { core, request, agent, endpoint } = this;
    const { operation, params, retry, registers, wire } = step;
    const encoded = wire ? this.encode(step) : await this.withAddressKeys(this.encode(step));
    const typed = [request.url && endpoint.url, wire?.url].flatMap((url) => (url && URL.canParse(url) ? url : []));
    const prepared = await core.access.prepare({
      writer,
      signal,
      auth: request.auth,
      agent: agent.address,
      request: encoded,
      allowOrigins: [...(request.allowOrigins ?? []), ...typed],
      customHeaders: wire?.headers ?? request.headers,
    });
    if (params.message) core.access.checkMessage(JSON.stringify(params.message), request.allowSecretInMessage);
    const { binding, version, tenant, pointer } = endpoint;
    const source = step.source ?? (OPERATION_INFO[operation].streaming ? 'stream' : 'call');
    return {
      ...prepared,
      signal,
      secretBody: /"(?:token|credentials)"/.test(wire?.body ?? JSON.stringify({ ...params, message: undefined })),
      about: {
        source,
        binding,
        version,
        operation,
        tenant,
        retry,
        registers,
        cardPointer: pointer,
        edited: wire && true,
      },
    };
  }
}

function completeParams({ operation, params: text, follow }: CallRequest): JsonObject {
  let params;
  try {
    params = parseJson(text.trim() || '{}');
  } catch (error) {
    throw new UserError(`The parameters are not valid JSON: ${messageOf(error)}.`, 'usage');
  }
  if (!isJsonObject(params)) throw new UserError('The parameters must be a JSON object.', 'usage');
  if (OPERATION_INFO[operation].returns !== 'payload' || !isJsonObject(params.message)) return params;
  const completed = { ...params, message: { messageId: randomUUID(), role: 'ROLE_USER', ...params.message } };
  const returnsAtOnce = operation === 'SendMessage' && (follow === 'poll' || follow === 'push');
  return returnsAtOnce ? configured(completed, { returnImmediately: true }) : completed;
}

export function configured(params: JsonObject, changes: JsonObject): JsonObject {
  return { ...params, configuration: { ...(isJsonObject(params.configuration) && params.configuration), ...changes } };
}
