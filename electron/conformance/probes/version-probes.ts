import { conclusive, expectRefusal, observe, outcomeOf } from '../answers';
import type { Answer } from '../conformance-jobs';
import { finishedTask, send } from '../own-tasks';
import type { Probe } from '../probe';
import type { Trial } from '../trial';

/** Reads our finished task, which creates nothing. An agent without tasks is sent a message instead. */
function askAs(trial: Trial, version: string): Promise<Answer> {
  const { finished } = trial.target;
  const changes = { headers: [['A2A-Version', version] as [string, string]] };
  return typeof finished === 'object' ? trial.call('GetTask', { id: finished.id }, changes) : send(trial, {}, changes);
}

export const VERSION_PROBES: Probe[] = [
  {
    rule: 'version/unsupported-accepted',
    title: 'An unknown version is refused',
    passive: 'none',
    async run(trial) {
      expectRefusal(trial, 'A request for version 99.0', await askAs(trial, '99.0'), 'VersionNotSupportedError');
    },
  },
  {
    rule: 'version/empty-not-legacy',
    title: 'No version header means 0.3',
    passive: 'none',
    async run(trial) {
      const answer = conclusive(await askAs(trial, ''));
      const failure = 'A 1.0 request without A2A-Version was answered in 1.0, though no header means 0.3.';
      trial.judge(!answer.accepted || answer.dialect !== '1.0', failure, answer);
    },
  },
  {
    rule: 'version/patch-considered',
    title: 'A patch number is ignored',
    passive: 'none',
    async run(trial) {
      if (typeof trial.target.finished === 'object') await finishedTask(trial);
      const answer = conclusive(await askAs(trial, '1.0.1'));
      observe(trial, 'A request for version 1.0.1', answer);
      trial.judge(
        answer.accepted,
        `With A2A-Version: 1.0.1, a request that works as 1.0 ${outcomeOf(answer)}.`,
        answer,
      );
    },
  },
];
