import { Send, SquarePen } from 'lucide-react';
import { delegated } from '../app/commands';
import { tabKind, type Feature } from '../app/feature';
import { dropUnusedFiles } from './attached-files';
import { composerExtensions } from './composer-extensions';
import { openRecording, openRequest } from './open-request';
import { REQUEST_TAB, requestTabs, type RequestData } from './request-data';
import { RequestTab } from './request-tab';
import { requestTitle } from './request-title';

export const feature: Feature = {
  tabKinds: [
    tabKind<RequestData>({
      kind: REQUEST_TAB,
      component: RequestTab,
      icon: Send,
      title: ({ data }) => requestTitle(data.draft),
      unsaved: ({ data }) => composerExtensions.some((extension) => extension.isUnsaved?.(data.draft)),
      agent: ({ data }) => (data.direct ? undefined : data.draft.agent),
      recordingId: ({ data }) => data.recordingId,
    }),
  ],
  commands: [
    {
      id: 'request.new',
      title: 'New request',
      icon: SquarePen,
      shortcut: 'Mod+N',
      menu: 'File',
      run: () => openRequest(),
    },
    delegated({ id: 'request.send', title: 'Send or stop', icon: Send, shortcut: 'Mod+Enter', menu: 'Request' }),
    delegated({
      id: 'request.resend',
      title: 'Resend with a new messageId',
      shortcut: 'Mod+Shift+Enter',
      menu: 'Request',
    }),
    delegated({ id: 'request.resendSame', title: 'Resend with the same messageId', menu: 'Request' }),
    delegated({ id: 'request.newConversation', title: 'New conversation', menu: 'Request' }),
  ],
  async openRecording({ id, kind }) {
    if (kind === 'call') await openRecording(id);
    return kind === 'call';
  },
  start() {
    const drafts = JSON.stringify(requestTabs());
    void dropUnusedFiles((token) => drafts.includes(token));
  },
};
