import type { ReactNode } from 'react';
import type { Operation } from '../../shared/protocol/wire';
import type { Tone } from '../ui';
import styles from './collections.module.css';

const TAGS: Record<Operation, [word: string, tone: Tone]> = {
  SendMessage: ['SEND', 'success'],
  SendStreamingMessage: ['STREAM', 'violet'],
  GetTask: ['GET', 'accent'],
  ListTasks: ['LIST', 'accent'],
  CancelTask: ['CANCEL', 'danger'],
  SubscribeToTask: ['FOLLOW', 'violet'],
  CreateTaskPushNotificationConfig: ['PUSH', 'success'],
  GetTaskPushNotificationConfig: ['PUSH', 'accent'],
  ListTaskPushNotificationConfigs: ['PUSH', 'accent'],
  DeleteTaskPushNotificationConfig: ['PUSH', 'danger'],
  GetExtendedAgentCard: ['CARD', 'neutral'],
};

/** A request without an operation is one whose file cannot be read. */
export function OperationTag({ operation }: { operation?: Operation }): ReactNode {
  const [word, tone] = operation ? TAGS[operation] : ['BROKEN', 'danger'];
  return (
    <span data-tone={tone} title={operation} className={styles.tag}>
      {word}
    </span>
  );
}
