import { CornerDownRight, KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { isInterrupted } from '../../shared/protocol/states';
import type { Overview, TaskHeader } from '../../shared/recording/views';
import { useCommand } from '../app/commands';
import { updateTab } from '../app/tab-store';
import { Button, StateBadge, UntrustedText } from '../ui';
import styles from './composer.module.css';
import { withoutMessageKeys } from './draft/call-request';
import { continuationOf, type Thread } from './draft/continuation';
import { paramAt, textOf } from './draft/params';
import { focusMessage } from './open-request';
import type { RequestData } from './request-data';
import { shortId } from './request-title';
import { useComposer } from './use-composer';

function Id({ id }: { id: string }): ReactNode {
  return <code title={id}>{shortId(id)}</code>;
}

/** Says where the next message goes, whenever that is not simply to a new conversation. */
export function NextMessage({ data, overview }: { data: RequestData; overview?: Overview }): ReactNode {
  const { draft, tabId } = useComposer();
  const next = continuationOf(draft, data, overview);
  const usual = continuationOf(draft, { ...data, fresh: undefined }, overview);
  const taskId = textOf(paramAt(draft, ['message', 'taskId'])) || next.task?.id;
  const contextId = textOf(paramAt(draft, ['message', 'contextId'])) || next.contextId;

  function start(fresh: Thread['fresh']): void {
    const dropped = fresh === 'conversation' ? ['taskId', 'contextId'] : ['taskId'];
    const answer = data.answer && withoutMessageKeys({ ...data.draft, params: data.answer }, dropped).params;
    updateTab<RequestData>(tabId, { fresh, answer, draft: withoutMessageKeys(data.draft, dropped) });
    focusMessage(tabId);
  }
  const link = (label: string, fresh: Thread['fresh']): ReactNode => (
    <Button variant="link" onClick={() => start(fresh)}>
      {label}
    </Button>
  );
  useCommand('request.newConversation', () => start('conversation'), Boolean(taskId || contextId));

  const task = overview?.task;
  if (task && task.id === taskId && isInterrupted(task.state)) {
    return (
      <Interruption task={task} section={data.section ?? 'form'}>
        Your next message continues task <Id id={task.id} /> · {link('New task', 'task')}
      </Interruption>
    );
  }

  const backToTask = usual.task && link('Answer the waiting task', undefined);
  if (taskId) {
    return (
      <Line actions={link('New task', 'task')}>
        Goes to task <Id id={taskId} />
      </Line>
    );
  }
  if (contextId) {
    return (
      <Line actions={[link('New conversation', 'conversation'), backToTask]}>
        Stays in context <Id id={contextId} />
      </Line>
    );
  }
  if (!usual.contextId && !usual.task) return null;
  return <Line actions={backToTask || link('Stay in the last one', undefined)}>Starts a new conversation</Line>;
}

function Line({ actions, children }: { actions: ReactNode; children: ReactNode }): ReactNode {
  return (
    <p className={styles.destination}>
      <CornerDownRight aria-hidden />
      <span className="grow">{children}</span>
      {[actions].flat().map((action, index) => action && <span key={index}>{action}</span>)}
    </p>
  );
}

interface InterruptionProps {
  task: TaskHeader;
  /** The composer's section on show. */
  section: string;
  children: ReactNode;
}

/** In full where the user can act on it, and in a line above the other sections. */
function Interruption({ task, section, children }: InterruptionProps): ReactNode {
  const { tabId } = useComposer();
  const needsAuth = task.state === 'auth-required';
  const open = (id: string) => (): void => updateTab<RequestData>(tabId, { section: id });
  if (section !== 'form' && !(needsAuth && section === 'auth')) {
    return (
      <Line
        actions={
          <Button variant="link" onClick={open('form')}>
            Show the question
          </Button>
        }
      >
        <StateBadge state={task.state} /> task <Id id={task.id} />
      </Line>
    );
  }
  return (
    <div role="group" aria-label="The agent is waiting" aria-live="polite" className={styles.interruption}>
      <div className="row">
        <StateBadge state={task.state} />
        <span className="muted truncate">
          {needsAuth ? 'The agent needs credentials' : 'The agent needs your answer'}
        </span>
      </div>
      {task.statusText && (
        <p className={styles.question} tabIndex={task.statusText.length > 200 ? 0 : undefined}>
          <UntrustedText text={task.statusText} />
        </p>
      )}
      {needsAuth && section === 'form' && (
        <div className="row">
          <p className="muted grow">
            Sign in, or do as the agent asks. Then send a message, unless it goes on by itself.
          </p>
          <Button size="small" icon={KeyRound} onClick={open('auth')}>
            Open Auth
          </Button>
        </div>
      )}
      <p className="muted">{children}</p>
    </div>
  );
}
