import type { Operation } from '../../shared/protocol/wire';

export const OPERATION_HELP: Record<Operation, { hint: string; sentence?: string }> = {
  SendMessage: { hint: 'Send, and wait for the reply' },
  SendStreamingMessage: { hint: 'Send, and watch it work' },
  GetTask: { hint: 'Fetch a task', sentence: 'Fetches a task as it stands now, with its artifacts.' },
  ListTasks: {
    hint: 'Find tasks',
    sentence: 'Lists your tasks at this agent, latest change first. A2A 0.3 has no such call.',
  },
  CancelTask: {
    hint: 'Ask a task to stop',
    sentence: 'Asks the agent to stop a task. It may refuse, and it will if the task has ended.',
  },
  SubscribeToTask: {
    hint: 'Watch a running task',
    sentence: 'Streams the updates of a task that has not ended, whoever started it.',
  },
  CreateTaskPushNotificationConfig: {
    hint: 'Add a webhook',
    sentence: 'Tells the agent to post the updates of a task to a webhook.',
  },
  GetTaskPushNotificationConfig: { hint: 'Fetch a webhook', sentence: 'Fetches one webhook of a task.' },
  ListTaskPushNotificationConfigs: {
    hint: 'List webhooks',
    sentence: 'Lists the webhooks that the agent holds for a task.',
  },
  DeleteTaskPushNotificationConfig: {
    hint: 'Remove a webhook',
    sentence: 'Tells the agent to stop posting to one webhook.',
  },
  GetExtendedAgentCard: {
    hint: 'The card for signed-in users',
    sentence: 'Fetches the fuller card that the agent shows to those who have signed in. It takes no parameters.',
  },
};
