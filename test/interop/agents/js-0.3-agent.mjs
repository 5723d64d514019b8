// An agent on @a2a-js/sdk 0.3.
import { randomUUID } from 'node:crypto';
import { DefaultRequestHandler, InMemoryTaskStore } from '@a2a-js/sdk/server';
import { agentCardHandler, jsonRpcHandler, restHandler, UserBuilder } from '@a2a-js/sdk/server/express';
import { A2AService, grpcService } from '@a2a-js/sdk/server/grpc';
import { CARD, createExecutor, listen } from './js-script.mjs';

const textPart = (text) => ({ kind: 'text', text });
const message = (ids, text) => ({
  kind: 'message',
  ...ids,
  messageId: randomUUID(),
  role: 'agent',
  parts: [textPart(text)],
});
const now = () => new Date().toISOString();

const executor = createExecutor({
  textOf: (part) => part.text,
  bytesOf: (part) => Buffer.from(part.file.bytes, 'base64'),
  pngPart: (bytes) => ({ kind: 'file', file: { bytes, mimeType: 'image/png' } }),
  textPart,
  message,
  task: ({ taskId, contextId, task, userMessage }) => ({
    ...(task ?? { kind: 'task', id: taskId, contextId, history: [userMessage] }),
    status: { state: task ? 'working' : 'submitted', timestamp: now() },
  }),
  status: (ids, state, text) => ({
    kind: 'status-update',
    ...ids,
    status: { state, message: text && message(ids, text), timestamp: now() },
    final: state !== 'working',
  }),
  artifact: (ids, artifactId, parts, chunk) => ({
    kind: 'artifact-update',
    ...ids,
    artifact: { artifactId, parts },
    ...chunk,
  }),
});

const { app, grpc, url, addresses } = await listen();
const card = {
  ...CARD,
  protocolVersion: '0.3.0',
  url: `${url}/jsonrpc`,
  preferredTransport: 'JSONRPC',
  additionalInterfaces: addresses.map(([transport, address]) => ({ url: address, transport })),
  supportsAuthenticatedExtendedCard: true,
};
const extended = async () => ({ ...card, name: 'Extended' });
const requestHandler = new DefaultRequestHandler(
  card,
  new InMemoryTaskStore(),
  executor,
  undefined,
  undefined,
  undefined,
  extended,
);
const options = { requestHandler, userBuilder: UserBuilder.noAuthentication };
app.use('/.well-known/agent-card.json', agentCardHandler({ agentCardProvider: requestHandler }));
app.use('/jsonrpc', jsonRpcHandler(options));
app.use('/rest', restHandler(options));
grpc.addService(A2AService, grpcService(options));
console.log(url);
