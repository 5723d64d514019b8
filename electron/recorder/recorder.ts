import { explainStorageError } from '../store/database';
import type { RecorderMethods } from './recorder-methods';

/** The recorder as the rest of the engine sees it, in its worker or not. Calls run in the order that they are made. */
export type Recorder = {
  [Name in keyof RecorderMethods]: (
    ...args: Parameters<RecorderMethods[Name]>
  ) => Promise<Awaited<ReturnType<RecorderMethods[Name]>>>;
};

export type Invoke = (name: keyof RecorderMethods, args: unknown[]) => Promise<unknown>;

export function recorderOver(invoke: Invoke): Recorder {
  return new Proxy({} as Recorder, {
    get: (_target, name: keyof RecorderMethods | 'then') =>
      name === 'then' ? undefined : (...args: unknown[]) => invoke(name, args),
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
