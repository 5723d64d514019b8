import type { WatcherFactory } from '../watcher';

export const watchStreams: WatcherFactory = (report) => ({
  end({ problem }) {
    if (problem?.kind === 'closed-early') report('stream/closed-early', problem.message);
  },
});
