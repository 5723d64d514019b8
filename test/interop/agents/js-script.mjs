// What the two JavaScript agents share. Each supplies the events of its own SDK version.
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { Server, ServerCredentials } from '@grpc/grpc-js';
import express from 'express';

const FILE = Buffer.from('89504e470d0a1a0a'.repeat(4), 'hex').toString('base64');

export const CARD = {
  name: 'Interop agent',
  description: 'Echoes a message.',
  version: '1.0.0',
  capabilities: { streaming: true, pushNotifications: true },
  defaultInputModes: ['text/plain'],
  defaultOutputModes: ['text/plain'],
  skills: [{ id: 'echo', name: 'Echo', description: 'Echoes a message.', tags: ['echo'] }],
};

export function createExecutor(events) {
  const held = new Map();
  return {
    async execute(request, bus) {
      const { taskId, contextId, userMessage } = request;
      const ids = { taskId, contextId };
      const text = events.textOf(userMessage.parts[0]);
      const status = (state, said) => bus.publish(events.status(ids, state, said));
      if (text === 'tip') return bus.publish(events.message({ contextId }, 'Start early.'));

      bus.publish(events.task(request));
      if (text === 'ask') return status('input-required', 'Which day?');
      if (text === 'fail') return status('failed', 'No luck.');
      if (text === 'hold') {
        held.set(taskId, ids);
        while (held.has(taskId)) {
          status('working');
          await setTimeout(200);
        }
        return;
      }
      if (text === 'read' || text === 'write') {
        const part =
          text === 'read'
            ? events.textPart(events.bytesOf(userMessage.parts[1]).toString('hex'))
            : events.pngPart(FILE);
        bus.publish(events.artifact(ids, text, [part], { lastChunk: true }));
        return status('completed');
      }
      status('working');
      await setTimeout(50);
      bus.publish(events.artifact(ids, 'echo', userMessage.parts, { lastChunk: true }));
      for (const [index, word] of ['one ', 'two ', 'two ', 'three'].entries()) {
        bus.publish(
          events.artifact(ids, 'count', [events.textPart(word)], { append: index > 0, lastChunk: index === 3 }),
        );
      }
      status('completed');
    },
    async cancelTask(taskId, bus) {
      bus.publish(events.status(held.get(taskId), 'canceled'));
      held.delete(taskId);
    },
  };
}

export async function listen() {
  process.stdin.on('end', () => process.exit()).resume();
  const app = express();
  const server = app.listen(0, '127.0.0.1');
  await once(server, 'listening');
  const grpc = new Server();
  const grpcPort = await promisify(grpc.bindAsync.bind(grpc))('127.0.0.1:0', ServerCredentials.createInsecure());
  const url = `http://127.0.0.1:${server.address().port}`;
  const addresses = [
    ['JSONRPC', `${url}/jsonrpc`],
    ['HTTP+JSON', `${url}/rest`],
    ['GRPC', `127.0.0.1:${grpcPort}`],
  ];
  return { app, grpc, url, addresses };
}
