import { ChevronLeft, ChevronRight, CircleAlert, ListChecks, RadioTower, RefreshCw } from 'lucide-react';
import { useState, type FormEvent, type ReactNode } from 'react';
import { formatCount } from '../../shared/format';
import { useCommand } from '../app/commands';
import type { Tab } from '../app/tab-store';
import { openRequest } from '../composer/open-request';
import { TaskFilters } from '../composer/sections/task-filters';
import { InterfacePicker } from '../composer/toolbar/interface-picker';
import { ComposerContext, useComposer, useComposerOf } from '../composer/use-composer';
import { openRecordingTab } from '../recording/open-recording';
import { Button, EmptyState, Loading, TextInput, UntrustedText } from '../ui';
import { aboutTask, loadFirstPage, loadPage, useTaskLists, type TaskList, type TasksData } from './task-list';
import { TaskTable } from './task-table';
import styles from './tasks.module.css';

function submitting(run: () => unknown): (event: FormEvent) => void {
  return (event) => {
    event.preventDefault();
    run();
  };
}

export function TaskBrowser({ tab }: { tab: Tab<TasksData> }): ReactNode {
  const composer = useComposerOf(tab);
  const list = useTaskLists((lists) => lists[tab.id]);
  const load = (): Promise<void> => loadFirstPage(tab.id);
  useCommand('request.send', load);
  return (
    <ComposerContext value={composer}>
      <section aria-label="Task browser" className="fill">
        <div className={styles.bar}>
          <h1>Tasks</h1>
          <InterfacePicker />
          <span className="grow" />
          <TaskById />
        </div>
        <form aria-label="Filters" className={styles.filters} onSubmit={submitting(load)}>
          <TaskFilters />
          <Button type="submit" variant="primary" icon={RefreshCw} busy={list?.loading}>
            List tasks
          </Button>
        </form>
        <Results list={list} />
        {list && (list.page || list.tokens.length > 0) && <Pager list={list} />}
      </section>
    </ComposerContext>
  );
}

function TaskById(): ReactNode {
  const { draft } = useComposer();
  const [text, setText] = useState('');
  const id = text.trim();
  const follow = (): unknown => id && openRequest(aboutTask(draft, 'SubscribeToTask', id), { send: true });
  return (
    <form aria-label="Task by id" className={styles.byId} onSubmit={submitting(follow)}>
      <TextInput
        mono
        aria-label="Task id"
        placeholder="Any task id"
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      <Button disabled={!id} onClick={() => openRequest(aboutTask(draft, 'GetTask', id), { send: true })}>
        Open
      </Button>
      <Button type="submit" icon={RadioTower} disabled={!id}>
        Follow
      </Button>
    </form>
  );
}

function Results({ list }: { list?: TaskList }): ReactNode {
  if (list?.error) {
    const { recordingId } = list;
    const show = recordingId && <Button onClick={() => openRecordingTab(recordingId)}>Show the exchange</Button>;
    return (
      <EmptyState icon={CircleAlert} tone="danger" title="The tasks could not be listed" actions={show}>
        <span role="alert">
          <UntrustedText text={list.error} />
        </span>
      </EmptyState>
    );
  }
  if (!list) {
    return (
      <EmptyState icon={ListChecks} title="Nothing listed yet">
        Choose List tasks to ask the agent.
      </EmptyState>
    );
  }
  if (!list.page) return <Loading label="Listing tasks" />;
  if (list.page.rows.length > 0) return <TaskTable list={list} rows={list.page.rows} />;
  return (
    <EmptyState icon={ListChecks} title="No tasks">
      None matches the filters. An agent lists only the tasks of whoever is signed in.
    </EmptyState>
  );
}

function Pager({ list: { query, tokens, page, loading, recordingId } }: { list: TaskList }): ReactNode {
  const { tabId } = useComposer();
  const turn = (to: string[]): unknown => loading || loadPage(tabId, query, to);
  const shown = page?.rows.length ?? 0;
  return (
    <div className={styles.pager}>
      <Button size="small" icon={ChevronLeft} disabled={tokens.length === 0} onClick={() => turn(tokens.slice(0, -1))}>
        Previous
      </Button>
      <Button size="small" disabled={!page?.nextToken} onClick={() => turn([...tokens, page!.nextToken])}>
        Next <ChevronRight aria-hidden />
      </Button>
      <span role="status" aria-label="Page" className="muted">
        Page {tokens.length + 1} ·{' '}
        {page?.total ? `${shown} of ${formatCount(page.total, 'task')}` : formatCount(shown, 'task')}
      </span>
      {recordingId && (
        <Button variant="ghost" size="small" onClick={() => openRecordingTab(recordingId)}>
          Show the exchange
        </Button>
      )}
    </div>
  );
}
