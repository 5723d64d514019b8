import { AgentCard } from '@a2a-js/sdk';
import { createLegacyAwarePushNotificationSender } from '@a2a-js/sdk/compat/v0_3/server';
import {
  type AgentExecutor,
  DefaultRequestHandler,
  InMemoryPushNotificationStore,
  InMemoryTaskStore,
} from '@a2a-js/sdk/server';
import { type SdkServer, type SdkServerOptions, startSdkServer } from '../../electron/demo/sdk-server';
import { answer } from '../../electron/demo/skills';
import type { Turn } from '../../electron/demo/turn';
import { TurnExecutor } from '../../electron/demo/turn-executor';

type CardJson = Record<string, unknown>;

export interface SdkAgentOptions extends SdkServerOptions {
  /** An SDK executor, or a function that calls `turn.open()` and then publishes. By default, the demo's prompts. */
  executor?: AgentExecutor | ((turn: Turn) => void | Promise<void>);
  /** In 1.0 JSON: members to replace, or a function that returns the card to serve. */
  card?: CardJson | ((card: CardJson) => CardJson);
  /** Members that the extended card replaces. Guard it with `middleware`. */
  extendedCard?: CardJson;
}

export type SdkAgent = SdkServer;

/** An agent on the official SDK's own request handler, task store and push sender. */
export async function startSdkAgent(options: SdkAgentOptions = {}): Promise<SdkAgent> {
  const { executor: given = (turn: Turn) => answer(turn, server.url), card: changes, extendedCard } = options;
  const executor = typeof given === 'function' ? new TurnExecutor(given) : given;
  const server: SdkServer = await startSdkServer(({ interfaces }) => {
    const plain = {
      name: 'SDK test agent',
      description: 'An agent on the official JavaScript SDK.',
      version: '1.0.0',
      supportedInterfaces: interfaces,
      capabilities: { streaming: true, pushNotifications: true, extendedAgentCard: extendedCard && true },
      defaultInputModes: ['text/plain'],
      defaultOutputModes: ['text/plain'],
      skills: [{ id: 'echo', name: 'Echo', description: 'Repeats the message.', tags: ['echo'] }],
    };
    const card = typeof changes === 'function' ? changes(plain) : { ...plain, ...changes };
    const pushStore = new InMemoryPushNotificationStore();
    return new DefaultRequestHandler(
      AgentCard.fromJSON(card),
      new InMemoryTaskStore(),
      executor,
      undefined,
      pushStore,
      createLegacyAwarePushNotificationSender(pushStore),
      extendedCard && (async () => AgentCard.fromJSON({ ...card, ...extendedCard })),
      undefined,
      executor instanceof TurnExecutor ? { keepBusAliveStates: [] } : {},
    );
  }, options);
  return {
    ...server,
    close() {
      if (executor instanceof TurnExecutor) executor.stopAll();
      return server.close();
    },
  };
}
