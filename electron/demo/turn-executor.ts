import type { AgentExecutor, ExecutionEventBus, RequestContext } from '@a2a-js/sdk/server';
import { messageOf } from '../../shared/user-error';
import { Turn } from './turn';

/** Runs a function for each message, and stops it when its task is canceled. */
export class TurnExecutor implements AgentExecutor {
  private readonly running = new Map<string, Turn>();

  constructor(private readonly answer: (turn: Turn) => void | Promise<void>) {}

  async execute(request: RequestContext, bus: ExecutionEventBus): Promise<void> {
    const turn = new Turn(request, bus);
    this.running.set(request.taskId, turn);
    try {
      await this.answer(turn);
    } catch (error) {
      if (!turn.stopped) turn.status('FAILED', messageOf(error));
    } finally {
      this.running.delete(request.taskId);
    }
  }

  async cancelTask(taskId: string): Promise<void> {
    const turn = this.running.get(taskId);
    turn?.status('CANCELED', 'Stopped at your request.');
    turn?.stop();
  }

  isRunning(taskId: string): boolean {
    return this.running.has(taskId);
  }

  stopAll(): void {
    for (const turn of this.running.values()) turn.stop();
  }
}
