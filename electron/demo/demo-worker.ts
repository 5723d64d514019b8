// The entry of the thread that runs the demo agent, so that its work never stalls the window.
import { parentPort, workerData } from 'node:worker_threads';
import { type DemoPorts, startDemoAgent } from './demo-agent';

const { url, port, grpcPort } = await startDemoAgent(workerData as DemoPorts);
parentPort!.postMessage({ url, port, grpcPort });
