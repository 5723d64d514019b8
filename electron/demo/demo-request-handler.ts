import { type Message, Role, type SendMessageRequest, type StreamResponse, type Task } from '@a2a-js/sdk';
import { RequestMalformedError, UnsupportedOperationError } from '@a2a-js/sdk/errors';
import {
  DefaultRequestHandler,
  type InMemoryPushNotificationStore,
  type PushNotificationSender,
  type ServerCallContext,
} from '@a2a-js/sdk/server';
import { demoCard } from './demo-card';
import { DemoTaskStore } from './demo-task-store';
import { withStrayEvents } from './misbehave';
import type { CardInterface } from './sdk-server';
import { matchSkill } from './skills';
import { IMPERIAL_UNITS } from './trail';
import { textOf } from './turn';
import type { TurnExecutor } from './turn-executor';

/** The SDK's handler, with the checks that it leaves to the agent. */
export class DemoRequestHandler extends DefaultRequestHandler {
  constructor(
    interfaces: CardInterface[],
    private readonly executor: TurnExecutor,
    pushStore: InMemoryPushNotificationStore,
    pushSender: PushNotificationSender,
  ) {
    const extendedCard = demoCard(interfaces, { extended: true });
    super(
      demoCard(interfaces),
      new DemoTaskStore(),
      executor,
      undefined,
      pushStore,
      pushSender,
      async () => extendedCard,
      undefined,
      // A stream left open at an interruption would be sent the next turn's Task, which the SDK then refuses.
      { keepBusAliveStates: [] },
    );
  }

  override async sendMessage(params: SendMessageRequest, context: ServerCallContext): Promise<Message | Task> {
    activateExtension(context);
    this.check(params.message);
    return super.sendMessage(params, context);
  }

  override sendMessageStream(
    params: SendMessageRequest,
    context: ServerCallContext,
  ): AsyncGenerator<StreamResponse, void> {
    // The SDK writes the reply's headers before it starts the generator.
    activateExtension(context);
    return this.stream(params, context);
  }

  private async *stream(params: SendMessageRequest, context: ServerCallContext): AsyncGenerator<StreamResponse, void> {
    this.check(params.message);
    const events = super.sendMessageStream(params, context);
    const misbehaves = !params.message?.taskId && matchSkill(textOf(params.message))?.skill.id === 'misbehave';
    yield* misbehaves ? withStrayEvents(events) : events;
  }

  private check(message: Message | undefined): void {
    if (!message) return;
    if (message.role !== Role.ROLE_USER) throw new RequestMalformedError('message.role must be ROLE_USER.');
    if (message.parts.length === 0 || message.parts.some((part) => !part.content)) {
      throw new RequestMalformedError('message.parts needs at least one part, each with text, raw, url or data.');
    }
    if (this.executor.isRunning(message.taskId)) {
      throw new UnsupportedOperationError(`Task ${message.taskId} is still working. Wait for it, or cancel it.`);
    }
  }
}

function activateExtension(context: ServerCallContext): void {
  if (context.requestedExtensions?.includes(IMPERIAL_UNITS)) context.addActivatedExtension(IMPERIAL_UNITS);
}
