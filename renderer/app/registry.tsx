import type { ReactNode } from 'react';
import { ErrorBoundary } from '../ui';
import type { Feature, Slot, TabKind } from './feature';

/** Filled once, before the first render. */
export const features: Feature[] = [];

type ListName = {
  [Name in keyof Feature]-?: NonNullable<Feature[Name]> extends unknown[] ? Name : never;
}[keyof Feature];

/** What all features add under one name, in order. */
export function contributions<Name extends ListName>(name: Name): NonNullable<Feature[Name]> {
  const items = features.flatMap((feature) => (feature[name] ?? []) as { order?: number }[]);
  return items.toSorted((a, b) => (a.order ?? 50) - (b.order ?? 50)) as NonNullable<Feature[Name]>;
}

export function kindOf(tab: { kind: string }): TabKind | undefined {
  return contributions('tabKinds').find(({ kind }) => kind === tab.kind);
}

/** Renders contributions, as in `<Slots of={contributions('recordingActions')} props={…} />`. */
export function Slots<Props extends object>({ of, props }: { of: Slot<Props>[]; props: Props }): ReactNode {
  return of.map(({ id, component: Component }) => (
    <ErrorBoundary key={id} quiet>
      <Component {...props} />
    </ErrorBoundary>
  ));
}
