import type { WatcherFactory } from '../watcher';
import { watchStreams } from './watch-streams';

export const WATCHERS: WatcherFactory[] = [watchStreams];
