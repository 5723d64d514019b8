import { ListChecks, RadioTower } from 'lucide-react';

import { currentAgent, useAgents } from '../app/agent-store';
import { tabKind, type Feature } from '../app/feature';
import { openRequest } from '../composer/open-request';
import { openTaskBrowser } from './open-task-browser';
import { TaskBrowser } from './task-browser';
import { TASKS_TAB, type TasksData } from './task-list';

export const feature: Feature = {
  tabKinds: [
    tabKind<TasksData>({
      kind: TASKS_TAB,
      component: TaskBrowser,
      icon: ListChecks,
      title: ({ key }) => `${useAgents.getState().agents.find(({ address }) => address === key)?.name ?? key} · Tasks`,
      agent: ({ key }) => key,
    }),
  ],
  commands: [
    {
      id: 'tasks.browse',
      title: 'Browse tasks',
      icon: ListChecks,
      menu: 'Request',
      enabled: () => Boolean(currentAgent()),
      run: () => openTaskBrowser(currentAgent()!.address),
    },
    {
      id: 'tasks.followById',
      title: 'Follow a task by id',
      icon: RadioTower,
      menu: 'Request',
      run: () => openRequest({ operation: 'SubscribeToTask' }),
    },
  ],
};
