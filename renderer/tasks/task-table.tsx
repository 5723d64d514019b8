import { Ban, RadioTower } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatCount } from '../../shared/format';
import { isTerminal } from '../../shared/protocol/states';
import type { Operation } from '../../shared/protocol/wire';
import { withParam } from '../composer/draft/params';
import { openRequest } from '../composer/open-request';
import { shortId } from '../composer/request-title';
import { useComposer } from '../composer/use-composer';
import { attempt, Badge, Button, confirm, IconButton, StateBadge, UntrustedText } from '../ui';
import { aboutTask, ask, loadFirstPage, loadPage, type TaskList } from './task-list';
import type { TaskRow } from './task-row';
import styles from './tasks.module.css';

/** A page holds at most 100 tasks (§3.1.4), but an agent may ignore that. */
const MOST_ROWS = 500;

function timeOf(timestamp: string): string {
  const date = new Date(timestamp);
  if (Number.isNaN(date.getTime())) return timestamp;
  const today = date.toDateString() === new Date().toDateString();
  return today ? date.toLocaleTimeString() : date.toLocaleString([], { dateStyle: 'short', timeStyle: 'short' });
}

export function TaskTable({ list, rows }: { list: TaskList; rows: TaskRow[] }): ReactNode {
  const { tabId, update } = useComposer();
  const { query, tokens } = list;

  const open = (operation: Operation, id: string): string =>
    openRequest(aboutTask(query, operation, id), { send: true });

  async function cancel(id: string): Promise<void> {
    const message = 'The agent is asked to stop it, and a canceled task cannot be restarted.';
    if (!(await confirm({ title: `Cancel task ${shortId(id)}?`, message, action: 'Cancel the task', danger: true })))
      return;
    await attempt(() => ask(aboutTask(query, 'CancelTask', id)));
    await loadPage(tabId, query, tokens);
  }
  function narrowTo(contextId: string): void {
    update((draft) => withParam(draft, ['contextId'], contextId));
    void loadFirstPage(tabId);
  }

  return (
    <div className="scroll">
      <table aria-label="Tasks" aria-busy={list.loading} className={styles.table}>
        <thead>
          <tr>
            {['State', 'Task', 'Context', 'Changed', 'Message'].map((heading) => (
              <th key={heading}>{heading}</th>
            ))}
            <th>
              <span className="visually-hidden">Actions</span>
            </th>
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, MOST_ROWS).map(({ id, contextId, state, timestamp, text, artifacts }, index) => (
            <tr key={index}>
              <td>
                <StateBadge state={state} />
              </td>
              <td className="mono" title={id}>
                <UntrustedText text={shortId(id)} />
              </td>
              <td className="mono">
                {contextId && (
                  <Button variant="link" title="List only this context" onClick={() => narrowTo(contextId)}>
                    <UntrustedText text={shortId(contextId)} />
                  </Button>
                )}
              </td>
              <td className="muted" title={timestamp}>
                {timeOf(timestamp)}
              </td>
              <td>
                {artifacts > 0 && <Badge>{formatCount(artifacts, 'artifact')}</Badge>} <UntrustedText text={text} />
              </td>
              <td>
                <div className={styles.actions}>
                  {!isTerminal(state) && (
                    <>
                      <IconButton icon={Ban} label="Cancel" onClick={() => cancel(id)} />
                      <IconButton icon={RadioTower} label="Follow" onClick={() => open('SubscribeToTask', id)} />
                    </>
                  )}
                  <Button variant="ghost" size="small" onClick={() => open('GetTask', id)}>
                    Open
                  </Button>
                </div>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > MOST_ROWS && (
        <p className={styles.pager}>The other {rows.length - MOST_ROWS} are in the exchange.</p>
      )}
    </div>
  );
}
