import type { StoreApi } from 'zustand';
import { host } from '../host/host';
import { attempt } from './toast-store';

const FORMAT = 1;
const SAVE_WITHIN = 200;
const restoring: Promise<void>[] = [];

/**
 * Fills a store from the last launch and saves it shortly after each change. Resolves once it is filled. The window
 * first renders after every store made at start-up is.
 */
export function persistStore<State extends object>(
  store: StoreApi<State>,
  key: string,
  pick: (state: State) => Partial<State> = (state) => state,
): Promise<void> {
  let lastSaved: string | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;

  function save(): void {
    if (timer === undefined) return;
    clearTimeout(timer);
    timer = undefined;
    const value = JSON.stringify({ format: FORMAT, state: pick(store.getState()) });
    if (value === lastSaved) return;
    lastSaved = value;
    void attempt(() => host.engine.state.set({ key, value }));
  }

  const restored = attempt(async () => {
    const text = await host.engine.state.get({ key });
    const saved = text ? (JSON.parse(text) as { format: number; state: Partial<State> }) : undefined;
    if (saved?.format === FORMAT) store.setState(saved.state);
  }).then(() => {
    store.subscribe(() => (timer ??= setTimeout(save, SAVE_WITHIN)));
    addEventListener('beforeunload', save);
    document.addEventListener('visibilitychange', save);
  });
  restoring.push(restored);
  return restored;
}

export async function storesRestored(): Promise<void> {
  await Promise.all(restoring);
}
