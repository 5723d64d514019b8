import { Ban, Ellipsis, RadioTower, RefreshCw, Square } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatBytes, formatCount, formatDuration } from '../../shared/format';
import { BINDING_LABELS } from '../../shared/protocol/wire';
import { useCommand } from '../app/commands';
import type { RecordingSlotProps } from '../app/feature';
import { contributions, Slots } from '../app/registry';
import { host } from '../host/host';
import {
  attempt,
  Badge,
  Button,
  Menu,
  revealInvisible,
  Spinner,
  STATE_TONES,
  stateLabel,
  toast,
  Tooltip,
  useNow,
} from '../ui';
import { outcomeOf } from './outcome-of';
import styles from './recording.module.css';
import { StateBar } from './state-bar';
import { callAboutTask, hasOwnTask, hasUnfinishedTask } from './task-calls';

export function RecordingHeader({ slot, standalone }: { slot: RecordingSlotProps; standalone: boolean }): ReactNode {
  const { overview } = slot;
  const { summary, task, contextId, firstEventAt, longestGap, counts } = overview;
  const live = summary.status === 'live';
  const now = useNow(live ? 200 : undefined);
  const duration = live ? Math.max(overview.duration, now - summary.startedAt) : overview.duration;
  const { label, tone } = task ? { label: stateLabel(task.state), tone: STATE_TONES[task.state] } : outcomeOf(summary);
  return (
    <div className={styles.header}>
      <div className={styles.identity}>
        <Badge role="status" aria-label="Task state" tone={tone} className={styles.state}>
          {live && <Spinner />}
          {label}
        </Badge>
        <div className={styles.ids}>
          {task?.id && <Id name="task" id={task.id} />}
          {contextId && <Id name="context" id={contextId} />}
        </div>
        <TaskActions slot={slot} standalone={standalone} />
      </div>
      {(live || task || summary.events > 0) && (
        <StateBar overview={overview} duration={duration} onShow={slot.showEvent} />
      )}
      <ul aria-label="Timing and counts" className={styles.stats}>
        {firstEventAt !== undefined && summary.events > 0 && (
          <li>
            first event <b>{formatDuration(firstEventAt)}</b>
          </li>
        )}
        <li>
          duration <b>{formatDuration(duration)}</b>
        </li>
        {longestGap > 0 && (
          <li>
            longest gap <b>{formatDuration(longestGap)}</b>
          </li>
        )}
        <li>
          <b>{formatCount(summary.events)}</b> {summary.events === 1 ? 'event' : 'events'}
        </li>
        {!!counts.heartbeat && <li>{formatCount(counts.heartbeat, 'heartbeat')}</li>}
        {overview.taskCount > 1 && <li>{formatCount(overview.taskCount, 'task')}</li>}
        <li className={styles.optional}>{formatBytes(summary.bytes)}</li>
        {summary.binding && (
          <li className={styles.optional}>
            {BINDING_LABELS[summary.binding]} {summary.version}
          </li>
        )}
      </ul>
    </div>
  );
}

function Id({ name, id }: { name: string; id: string }): ReactNode {
  const copy = async (): Promise<void> => {
    await host.copyText(id);
    toast(`Copied the ${name} id.`);
  };
  return (
    <Tooltip
      content={
        <>
          Copy <code>{revealInvisible(id.slice(0, 200))}</code>
        </>
      }
    >
      <button type="button" className={styles.id} onClick={() => attempt(copy)}>
        {name} <code>{revealInvisible(id.length > 12 ? id.slice(0, 8) : id)}</code>
      </button>
    </Tooltip>
  );
}

function TaskActions({ slot, standalone }: { slot: RecordingSlotProps; standalone: boolean }): ReactNode {
  const { recordingId, overview } = slot;
  const cancel = (): Promise<void> => callAboutTask(slot, 'CancelTask');
  const get = (): Promise<void> => callAboutTask(slot, 'GetTask');
  const subscribe = (): Promise<void> => callAboutTask(slot, 'SubscribeToTask');
  const stop = (): Promise<void> => host.engine.calls.stop({ recordingId });
  const own = hasOwnTask(overview);
  const unfinished = hasUnfinishedTask(overview);
  useCommand('task.cancel', cancel, unfinished);
  useCommand('task.get', get, own);
  useCommand('task.subscribe', subscribe, own);
  return (
    <div className={styles.actions}>
      {standalone && overview.openExchanges > 0 && overview.summary.kind === 'call' && (
        <Button size="small" icon={Square} title="Hang up. The task itself carries on." onClick={() => attempt(stop)}>
          Stop
        </Button>
      )}
      {unfinished && (
        <Button size="small" icon={Ban} onClick={() => attempt(cancel)}>
          Cancel task
        </Button>
      )}
      <div className={styles.extras}>
        <Slots of={contributions('recordingActions')} props={slot} />
      </div>
      {own && (
        <Menu
          items={[
            { label: 'Get task', icon: RefreshCw, run: get },
            { label: 'Subscribe', icon: RadioTower, run: subscribe },
            { label: 'Hang up', icon: Square, disabled: overview.openExchanges === 0, run: stop },
          ]}
        >
          <Button variant="ghost" size="small" icon={Ellipsis} aria-label="Task actions" title="Task actions" />
        </Menu>
      )}
    </div>
  );
}
