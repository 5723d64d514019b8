import { createContext, use } from 'react';
import type { VariableView } from '../../shared/api/collections';
import { ComposerContext } from '../composer/use-composer';
import { usePull } from '../ui';
import { engine, scoped, useCollections } from './collection-store';
import { placeOf } from './prepare-saved';

/** Where the fields inside take their variables from, if not from a request tab. */
export const VariableScope = createContext<ReturnType<typeof scoped> | undefined>(undefined);

const LONGEST_MARKED = 20_000;

/** The variables that a text can use. `active` is false where none are filled in, and while the text has no `{{`. */
export function useVariables(text: string): { active: boolean; variables?: VariableView[] } {
  useCollections((state) => `${state.current} ${state.views?.length} ${JSON.stringify(state.environments)}`);
  const [scope, composer] = [use(VariableScope), use(ComposerContext)];
  const place = composer && placeOf(composer.draft);
  const where = text.length < LONGEST_MARKED && text.includes('{{') ? (scope ?? (place && scoped(place))) : undefined;
  const { data } = usePull(where, () => engine.variables(where!), { on: { collectionChanged: true }, keep: true });
  return { active: where !== undefined, variables: data };
}
