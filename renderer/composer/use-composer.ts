import { createContext, use } from 'react';
import type { Tab } from '../app/tab-store';
import { updateTab } from '../app/tab-store';
import { useAgent } from '../app/agent-store';
import type { Composer } from './composer-extensions';
import type { Draft } from './draft/draft';

export const ComposerContext = createContext<Composer | undefined>(undefined);

/** The tab around a section, field or toolbar action. */
export function useComposer(): Composer {
  return use(ComposerContext)!;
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
        draft: typeof change === 'function' ? change(draft) : { ...draft, ...change },
      })),
  };
}
