import { useState, type ReactNode } from 'react';
import { messageOf } from '../../shared/user-error';
import { Notice } from './feedback';

export interface Action {
  run(work: () => Promise<unknown>): void;
  busy: boolean;
  /** Why the latest run failed, to show beside the control that started it. */
  failure: ReactNode;
}

export function useAction(): Action {
  const [state, setState] = useState<{ busy?: boolean; error?: string }>({});
  return {
    run(work) {
      setState({ busy: true });
      work().then(
        () => setState({}),
        (error: unknown) => setState({ error: messageOf(error) }),
      );
    },
    busy: state.busy ?? false,
    failure: state.error && <Notice tone="danger">{state.error}</Notice>,
  };
}
