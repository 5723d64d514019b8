import type { ReactNode } from 'react';
import { excerpt } from '../../shared/format';
import { isInterrupted } from '../../shared/protocol/states';
import type { Problem } from '../../shared/recording/views';
import type { RecordingSlotProps } from '../app/feature';
import { contributions, Slots } from '../app/registry';
import { openRecording } from '../composer/open-request';
import { attempt, Button, Notice, UntrustedText, type Tone } from '../ui';
import styles from './recording.module.css';
import { callAboutTask, hasOwnTask, hasUnfinishedTask } from './task-calls';

const PROBLEMS: Record<Problem['kind'], { title: string; tone: Tone }> = {
  transport: { title: 'The connection failed', tone: 'danger' },
  error: { title: 'The agent answered with an error', tone: 'danger' },
  'closed-early': { title: 'The stream ended before the task did', tone: 'danger' },
  'no-reply': { title: 'There was no usable reply', tone: 'danger' },
  cut: { title: 'The record of this call is incomplete', tone: 'warning' },
  stopped: { title: 'Stopped', tone: 'neutral' },
};

export function ProblemBanner({ slot, standalone }: { slot: RecordingSlotProps; standalone: boolean }): ReactNode {
  const { problem } = slot.overview;
  return (
    <div className={styles.banners}>
      {problem ? <ProblemNotice slot={slot} problem={problem} /> : <TaskNotice slot={slot} standalone={standalone} />}
      <Slots of={contributions('problemPanels')} props={slot} />
    </div>
  );
}

function ProblemNotice({ slot, problem }: { slot: RecordingSlotProps; problem: Problem }): ReactNode {
  const { title, tone } = PROBLEMS[problem.kind];
  const actions = hasUnfinishedTask(slot.overview) && (
    <>
      <Button size="small" onClick={() => attempt(() => callAboutTask(slot, 'SubscribeToTask'))}>
        Subscribe
      </Button>
      <Button size="small" onClick={() => attempt(() => callAboutTask(slot, 'GetTask'))}>
        Get task
      </Button>
    </>
  );
  return (
    <Notice tone={tone} title={title} actions={actions} className={actions ? undefined : styles.plainProblem}>
      <UntrustedText text={excerpt(problem.message, 600)} />{' '}
      {tone === 'danger' && (
        <Button variant="link" onClick={() => slot.showEvent(problem.event)}>
          Show event
        </Button>
      )}
    </Notice>
  );
}

/** Why a task failed, or what it waits for. Beside a composer, the composer asks the question. */
function TaskNotice({
  slot: { recordingId, overview },
  standalone,
}: {
  slot: RecordingSlotProps;
  standalone: boolean;
}): ReactNode {
  const { task } = overview;
  if (!task) return null;
  const text = task.statusText && <UntrustedText text={excerpt(task.statusText, 600)} />;
  if (task.state === 'failed' || task.state === 'rejected') {
    const title = task.state === 'failed' ? 'The task failed' : 'The agent rejected the task';
    return (
      <Notice tone="danger" title={title}>
        {text || 'The agent gave no reason.'}
      </Notice>
    );
  }
  if (!standalone || !isInterrupted(task.state)) return null;
  const reply = hasOwnTask(overview) && (
    <Button size="small" onClick={() => attempt(() => openRecording(recordingId))}>
      Continue this task
    </Button>
  );
  const title =
    task.state === 'input-required' ? 'The agent is waiting for an answer' : 'The agent is waiting for credentials';
  return (
    <Notice tone="warning" title={title} actions={reply}>
      {text}
    </Notice>
  );
}
