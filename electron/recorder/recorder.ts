import { explainStorageError } from '../store/database';
import type { JobFeature } from './jobs';
import type { RecorderMethods } from './recorder-methods';

/** Methods as they are called from outside the recorder's thread. */
export type Remote<Methods> = {
  [Name in keyof Methods]: Methods[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
};

/** The recorder as the rest of the engine sees it, in its worker or not. Calls start in the order that they are made. */
export type Recorder = Remote<RecorderMethods>;

export type Invoke = (name: keyof RecorderMethods, args: unknown[]) => Promise<unknown>;

export function recorderOver(invoke: Invoke): Recorder {
  return remote(invoke as (name: string, args: unknown[]) => Promise<unknown>);
}

/** A feature's jobs, as in `recorderJobs<TraceJobs>(core.recorder, 'traces').exportTrace(…)`. */
export function recorderJobs<Jobs>(recorder: Recorder, feature: JobFeature): Remote<Jobs> {
  return remote((name, args) => recorder.job(feature, name, args));
}

function remote<Methods>(call: (name: string, args: unknown[]) => Promise<unknown>): Remote<Methods> {
  return new Proxy({} as Remote<Methods>, {
    get: (_target, name: string) => (name === 'then' ? undefined : (...args: unknown[]) => call(name, args)),
  });
}

/** Runs the recorder's methods in this thread. */
export function invokeHere(home: string, notify: (message: string) => void): Invoke {
  let methods: Promise<RecorderMethods> | undefined;
  return async (name, args) => {
    methods ??= import('./recorder-methods').then((module) => module.createRecorderMethods(home, notify));
    const method = (await methods)[name] as (...given: unknown[]) => unknown;
    try {
      return await method(...args);
    } catch (error) {
      throw explainStorageError(error, home);
    }
  };
}
