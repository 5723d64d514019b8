import type { WatcherFactory } from '../watcher';
import { watchArtifacts } from './watch-artifacts';
import { watchBuffering } from './watch-buffering';
import { watchCapabilities } from './watch-capabilities';
import { watchCard } from './watch-card';
import { watchHttp } from './watch-http';
import { watchLists } from './watch-lists';
import { watchMessages } from './watch-messages';
import { watchPushes } from './watch-pushes';
import { watchStreams } from './watch-streams';
import { watchTasks } from './watch-tasks';

export const WATCHERS: WatcherFactory[] = [
  watchHttp,
  watchCard,
  watchCapabilities,
  watchStreams,
  watchBuffering,
  watchTasks,
  watchArtifacts,
  watchMessages,
  watchLists,
  watchPushes,
];
