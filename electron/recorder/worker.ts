import { parentPort, workerData } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import { toReply } from '../../shared/host/link';
import { invokeHere } from './recorder';
import type { MainSide, WorkerSide } from './worker-link';

const invoke = invokeHere((workerData as { home: string }).home, (message) => void main.notify(message));

const main = createBirpc<MainSide, WorkerSide>(
  { invoke: (name, args) => toReply(() => invoke(name, args)) },
  {
    post: (message) => parentPort!.postMessage(message),
    on: (listener) => parentPort!.on('message', listener),
    eventNames: ['notify'],
  },
);
