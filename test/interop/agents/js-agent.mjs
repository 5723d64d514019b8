// An agent on @a2a-js/sdk 1.x, with its 0.3 layer switched on.
import { randomUUID } from 'node:crypto';
import { AgentCard, Message, Part, Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from '@a2a-js/sdk';
import { createLegacyAwarePushNotificationSender } from '@a2a-js/sdk/compat/v0_3/server';
import { LegacyA2AService, legacyGrpcService } from '@a2a-js/sdk/compat/v0_3/server/grpc';
import {
  AgentEvent,
  DefaultRequestHandler,
  InMemoryPushNotificationStore,
  InMemoryTaskStore,
} from '@a2a-js/sdk/server';
import { agentCardHandler, jsonRpcHandler, restHandler, UserBuilder } from '@a2a-js/sdk/server/express';
import { A2AService, grpcService } from '@a2a-js/sdk/server/grpc';
import { CARD, createExecutor, listen } from './js-script.mjs';

const message = (ids, text) => ({ ...ids, messageId: randomUUID(), role: 'ROLE_AGENT', parts: [{ text }] });
const status = (state, said) => ({
  state: `TASK_STATE_${state.toUpperCase().replace('-', '_')}`,
  message: said,
  timestamp: new Date().toISOString(),
});

const executor = createExecutor({
  textOf: (part) => part.content.value,
  bytesOf: (part) => Buffer.from(part.content.value),
  pngPart: (raw) => Part.fromJSON({ raw, mediaType: 'image/png' }),
  textPart: (text) => Part.fromJSON({ text }),
  message: (ids, text) => AgentEvent.message(Message.fromJSON(message(ids, text))),
  task: ({ taskId, contextId, task, userMessage }) =>
    AgentEvent.task({
      ...(task ?? { ...Task.fromJSON({ id: taskId, contextId }), history: [userMessage] }),
      status: Task.fromJSON({ status: status(task ? 'working' : 'submitted') }).status,
    }),
  status: (ids, state, text) =>
    AgentEvent.statusUpdate(
      TaskStatusUpdateEvent.fromJSON({ ...ids, status: status(state, text && message(ids, text)) }),
    ),
  artifact(ids, artifactId, parts, chunk) {
    const event = TaskArtifactUpdateEvent.fromJSON({ ...ids, artifact: { artifactId }, ...chunk });
    event.artifact.parts = parts;
    return AgentEvent.artifactUpdate(event);
  },
});

const { app, grpc, url, addresses } = await listen();
const card = AgentCard.fromJSON({
  ...CARD,
  capabilities: { ...CARD.capabilities, extendedAgentCard: true },
  supportedInterfaces: ['1.0', '0.3'].flatMap((protocolVersion) =>
    addresses.map(([protocolBinding, address]) => ({ url: address, protocolBinding, protocolVersion })),
  ),
});
const pushStore = new InMemoryPushNotificationStore();
const requestHandler = new DefaultRequestHandler(
  card,
  new InMemoryTaskStore(),
  executor,
  undefined,
  pushStore,
  createLegacyAwarePushNotificationSender(pushStore),
  async () => ({ ...card, name: 'Extended' }),
);
const options = { requestHandler, userBuilder: UserBuilder.noAuthentication, legacyCompat: { enabled: true } };
app.use('/.well-known/agent-card.json', agentCardHandler({ agentCardProvider: requestHandler, ...options }));
app.use('/jsonrpc', jsonRpcHandler(options));
app.use('/rest', restHandler(options));
grpc.addService(A2AService, grpcService(options));
grpc.addService(LegacyA2AService, legacyGrpcService(options));
console.log(url);
