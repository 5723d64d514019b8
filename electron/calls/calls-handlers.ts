import type { callsApi } from '../../shared/api/calls';
import type { Handlers } from '../../shared/api/method';
import type { Header } from '../../shared/protocol/wire';
import { wireToText } from '../../shared/protocol/wire-text';
import type { Core } from '../engine/core';
import { CallPlan } from './call-plan';
import { recallRequest } from './recall';

export function handlers(core: Core): Handlers<typeof callsApi> {
  const starting = new Map<string, AbortController>();
  return {
    async start({ startId = crypto.randomUUID(), ...request }) {
      const aborter = new AbortController();
      starting.set(startId, aborter);
      try {
        const { recordingId, exchange } = await core.calls.start(request, { signal: aborter.signal });
        return { recordingId, exchange };
      } finally {
        starting.delete(startId);
      }
    },
    abandon: ({ startId }) => starting.get(startId)?.abort(),
    async ask(request) {
      const { recordingId, exchange, done } = await core.calls.start(request, { kind: 'aside' });
      await done;
      return { recordingId, json: await core.recorder.outcomeJson(recordingId, exchange) };
    },
    stop: ({ recordingId, exchange }) => core.calls.stop(recordingId, exchange),
    async preview(request) {
      const plan = await CallPlan.make(core, request, { cached: true });
      const encoded = plan.encode(plan.first);
      const { auth, headers: customHeaders } = request;
      const asker = { agent: plan.agent.address, request: encoded, auth, customHeaders };
      const headers = await core.access.describe(asker);
      const keys = await core.access.describeQuery(asker);
      // gRPC has no query.
      const grpc = plan.endpoint.binding === 'grpc';
      return {
        endpoint: plan.endpoint,
        wire: wireToText(encoded, plan.endpoint.binding),
        credentialHeaders: grpc ? [...headers, ...keys.map((name): Header => [name, '<key>'])] : headers,
        credentialParameters: grpc ? [] : keys,
      };
    },
    recall: ({ recordingId, exchange }) => recallRequest(core, recordingId, exchange),
  };
}
