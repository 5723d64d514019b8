import type { Handlers } from '../../shared/api/method';
import type { pushApi } from '../../shared/api/push';
import type { Core } from '../engine/core';

export function handlers({ webhook }: Core): Handlers<typeof pushApi> {
  return {
    status: () => webhook.resume().then(() => webhook.status),
    configure: (settings) => webhook.configure(settings).then(() => webhook.status),
    answerWith({ answer }) {
      webhook.answer = answer;
      webhook.announce();
    },
    unregister: ({ id }) => webhook.unregister(id),
  };
}
