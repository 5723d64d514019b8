import type { Handlers } from '../../shared/api/method';
import type { stateApi } from '../../shared/api/state';
import type { Core } from './core';

export function handlers(core: Core): Handlers<typeof stateApi> {
  const latest = new Map<string, symbol>();
  return {
    async get({ key }) {
      const stored = await core.recorder.getDocument('state', key);
      return stored && core.secrets.unseal(stored);
    },
    async set({ key, value }) {
      const turn = Symbol();
      latest.set(key, turn);
      // Sealing may wait for the keychain while a newer value overtakes it.
      const sealed = await core.secrets.seal(value);
      if (latest.get(key) !== turn) return;
      await (value ? core.recorder.putDocument('state', key, sealed) : core.recorder.deleteDocument('state', key));
    },
  };
}
