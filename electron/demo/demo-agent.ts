import { InMemoryPushNotificationStore } from '@a2a-js/sdk/server';
import { Router } from 'express';
import { guardExtendedCard, guardExtendedCardOnGrpc } from './demo-auth';
import { DemoPushSender } from './demo-push-sender';
import { DemoRequestHandler } from './demo-request-handler';
import { ignorePatchVersion, ignorePatchVersionOnGrpc } from './ignore-patch-version';
import { requireMethod, requireVersion, requireVersionOnGrpc } from './refuse-malformed';
import { LINKED_SAMPLE } from './samples/samples';
import { type SdkServer, type SdkServerOptions, startSdkServer } from './sdk-server';
import { answer } from './skills';
import { TurnExecutor } from './turn-executor';

export type DemoAgent = SdkServer;
export type DemoPorts = Pick<SdkServerOptions, 'port' | 'grpcPort'>;

/** Starts the demo agent on loopback, on every binding, in 1.0 and 0.3. */
export async function startDemoAgent(ports: DemoPorts = {}): Promise<DemoAgent> {
  const executor = new TurnExecutor((turn) => answer(turn, server.url));
  const pushStore = new InMemoryPushNotificationStore();
  const pushSender = new DemoPushSender(pushStore);
  const files = Router().get(LINKED_SAMPLE.path, (_request, response) => {
    response.type(LINKED_SAMPLE.mediaType).send(LINKED_SAMPLE.bytes());
  });
  const server: SdkServer = await startSdkServer(
    ({ interfaces }) => new DemoRequestHandler(interfaces, executor, pushStore, pushSender),
    {
      ...ports,
      middleware: [ignorePatchVersion, requireVersion, requireMethod, guardExtendedCard, files],
      grpcInterceptors: [ignorePatchVersionOnGrpc, requireVersionOnGrpc, guardExtendedCardOnGrpc],
    },
  );
  return {
    ...server,
    async close() {
      executor.stopAll();
      pushSender.close();
      await server.close();
    },
  };
}
