import { randomUUID } from 'node:crypto';
import { CancelTaskRequest, GetTaskRequest, Message, SendMessageRequest, StreamResponse, Task } from '@a2a-js/sdk';
import {
  ClientFactory,
  DefaultAgentCardResolver,
  JsonRpcTransportFactory,
  RestTransportFactory,
} from '@a2a-js/sdk/client';
import { GrpcTransportFactory } from '@a2a-js/sdk/client/grpc';

const BOTH_VERSIONS = { legacyCompat: { enabled: true } };
const TRANSPORTS = [JsonRpcTransportFactory, RestTransportFactory, GrpcTransportFactory];

/** The story of python_client.py, on the official JavaScript client. */
export async function jsStory(url: string, binding: string) {
  const transports = TRANSPORTS.map((Factory) => new Factory(BOTH_VERSIONS)).filter(
    ({ protocolName }) => protocolName === binding,
  );
  const cardResolver = new DefaultAgentCardResolver(BOTH_VERSIONS);
  const client = await new ClientFactory({ transports, cardResolver }).createFromUrl(url);
  const request = (text: string, ids = {}, configuration = {}) =>
    SendMessageRequest.fromJSON({
      message: { messageId: randomUUID(), role: 'ROLE_USER', parts: [{ text }], ...ids },
      configuration,
    });
  const send = async (...asked: Parameters<typeof request>): Promise<any[]> => {
    const reply = await client.sendMessage(request(...asked));
    return ['messageId' in reply ? { message: Message.toJSON(reply) } : { task: Task.toJSON(reply) }];
  };

  const streamed = [];
  for await (const event of client.sendMessageStream(request('hello'))) streamed.push(StreamResponse.toJSON(event));
  const direct = await send('tip');
  const question = await send('ask');
  const { id, contextId } = question[0].task;
  const answer = await send('Friday', { taskId: id, contextId });
  const fetched = Task.toJSON(await client.getTask(GetTaskRequest.fromJSON({ id })));
  const held = await send('hold', {}, { returnImmediately: true });
  const canceled = Task.toJSON(await client.cancelTask(CancelTaskRequest.fromJSON({ id: held[0].task.id })));
  const missing = await client.getTask(GetTaskRequest.fromJSON({ id: 'no-such-task' })).catch(String);
  return { streamed, direct, question, answer, fetched, held, canceled, missing };
}
