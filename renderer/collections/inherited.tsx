import type { ReactNode } from 'react';
import type { InheritedView } from '../../shared/api/collections';
import type { Composer } from '../composer/composer-extensions';
import type { Draft } from '../composer/draft/draft';
import { attempt, Button, UntrustedText, usePull } from '../ui';
import { engine } from './collection-store';
import { openSource } from './open-tabs';
import { linkOf } from './saved-link';
import styles from './settings.module.css';

/** What a saved request takes from its folders and its collection. */
export function useInherited(draft: Draft): InheritedView | undefined {
  const link = linkOf(draft);
  const place = link && { root: link.root, path: link.path };
  return usePull(place, () => engine.inherited(place!), { on: { collectionChanged: true } }).data;
}

export function InheritedNote({ draft, what, from }: { draft: Draft; what: string; from: string }): ReactNode {
  return (
    <div className="row">
      <span className={styles.note}>
        <UntrustedText text={`${what} from ${from}.`} />
      </span>
      <Button size="small" onClick={() => attempt(() => openSource({ root: linkOf(draft)!.root, path: from }))}>
        Edit there
      </Button>
    </div>
  );
}

export function InheritedHeaders({ draft }: Composer): ReactNode {
  const own = new Set(draft.headers?.map(([name]) => name.trim().toLowerCase()));
  const sent = useInherited(draft)?.headers.filter(({ name }) => !own.has(name.toLowerCase())) ?? [];
  return [...Map.groupBy(sent, ({ from }) => from)].map(([from, headers]) => {
    const names = headers.map(({ name }) => name);
    return <InheritedNote key={from} draft={draft} what={`Inherits ${names.join(', ')}`} from={from} />;
  });
}
