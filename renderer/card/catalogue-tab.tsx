import { Library, Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { CatalogueEntry } from '../../shared/card/card-report';
import { formatCount } from '../../shared/format';
import { messageOf } from '../../shared/user-error';
import { useAgent } from '../app/agent-store';
import type { Tab } from '../app/tab-store';
import { host } from '../host/host';
import { Button, EmptyState, Notice, Pending, SearchInput, usePull, WorkButton } from '../ui';
import { openCardTab } from './open-card';
import { Chips, Said, Some } from './parts';
import styles from './card.module.css';

export default function CatalogueTab({ tab }: { tab: Tab<{ address: string }> }): ReactNode {
  const { address } = tab.data;
  const { data, error } = usePull(tab.id, () => host.engine.agents.catalogue({ address }));
  const [search, setSearch] = useState('');
  if (!data) return <Pending error={error} />;
  const wanted = search.trim().toLowerCase();
  const shown = [...data.entries()].filter(([, { name, description, location, skills }]) =>
    [name, description, location, ...skills].join(' ').toLowerCase().includes(wanted),
  );
  return (
    <div className="fill">
      <header className={styles.header}>
        <span className={styles.icon} aria-hidden>
          <Library />
        </span>
        <div className={styles.identity}>
          <h1>Catalogue</h1>
          <p className="muted">{formatCount(data.length, 'agent')}. None is contacted until you add it.</p>
        </div>
        <SearchInput label="Filter agents" value={search} onChange={(event) => setSearch(event.target.value)} />
      </header>
      <div className="scroll">
        <div className={styles.page}>
          {shown.length === 0 ? (
            <EmptyState icon={Library} title={data.length === 0 ? 'This catalogue is empty' : 'No agent matches'} />
          ) : (
            <div className={styles.box}>
              <Some of={shown}>{([index, entry]) => <Entry key={index} {...entry} />}</Some>
            </div>
          )}
        </div>
      </div>
    </div>
  );
}

function Entry({ name, description, input, location, skills, problem }: CatalogueEntry): ReactNode {
  const [{ address, error }, setResult] = useState<{ address?: string; error?: string }>({});
  const added = useAgent(address ?? input);
  const add = (): Promise<void> =>
    host.engine.agents.connect({ address: input! }).then(
      (agent) => setResult({ address: agent.address }),
      (failure) => setResult({ error: messageOf(failure) }),
    );
  return (
    <article aria-label={name} className={styles.item}>
      <div className="row">
        <h2 className="truncate">
          <Said text={added?.name ?? name} most={200} />
        </h2>
        <code className="muted grow truncate">
          {location && location !== (added?.name ?? name) && <Said text={location} most={200} />}
        </code>
        {added ? (
          <Button size="small" variant="ghost" onClick={() => openCardTab(added.address)}>
            Open card
          </Button>
        ) : (
          input && (
            <WorkButton icon={Plus} run={add}>
              Add
            </WorkButton>
          )
        )}
      </div>
      {(description || problem) && (
        <p className="muted">
          <Said text={problem ?? description!} most={400} />
        </p>
      )}
      {skills.length > 0 && <Chips of={skills} />}
      {error && <Notice tone="danger">{error}</Notice>}
    </article>
  );
}
