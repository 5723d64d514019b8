import { createContext, use } from 'react';
import { useAgent } from '../app/agent-store';
import { updateTab, type Tab } from '../app/tab-store';
import type { Composer } from './composer-extensions';
import type { Draft } from './draft/draft';

export const ComposerContext = createContext<Composer | undefined>(undefined);

/** The tab around a section, field or toolbar action. */
export function useComposer(): Composer {
  return use(ComposerContext)!;
}

export function changed(draft: Draft, change: Parameters<Composer['update']>[0]): Draft {
  return typeof change === 'function' ? change(draft) : { ...draft, ...change };
}

type DraftData = { draft: Draft; recordingId?: string };

/** The value for `ComposerContext`, for any tab that keeps a draft. */
export function useComposerOf({ id, data }: Tab<DraftData>): Composer {
  return {
    tabId: id,
    draft: data.draft,
    agent: useAgent(data.draft.agent),
    recordingId: data.recordingId,
    update: (change) =>
      updateTab<DraftData>(id, ({ draft }) => ({
        draft: changed(draft, change),
      })),
  };
}
