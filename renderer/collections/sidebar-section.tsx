import { Download, FolderOpen, FolderPlus, Plus, Search, Terminal } from 'lucide-react';
import type { ReactNode } from 'react';
import { attempt, Button, IconButton, Menu, SearchInput } from '../ui';
import { useCollections } from './collection-store';
import { CollectionTree } from './collection-tree';
import { pasteCurl, pickAndImport } from './exchange-dialogs';
import { newCollection, openFolder } from './item-actions';
import styles from './tree.module.css';

const ITEMS = [
  { label: 'New collection…', icon: FolderPlus, run: newCollection },
  { label: 'Open a folder…', icon: FolderOpen, run: openFolder },
  { label: 'Import a collection or Postman file…', icon: Download, run: pickAndImport },
  { label: 'Paste a curl command…', icon: Terminal, run: () => pasteCurl() },
];

const setSearch = (search: string | undefined): void => useCollections.setState({ search });

export function CollectionActions(): ReactNode {
  const { views, search } = useCollections();
  return (
    <>
      {!!views?.length && (
        <IconButton
          icon={Search}
          label="Search collections"
          aria-pressed={search !== undefined}
          onClick={() => setSearch(search === undefined ? '' : undefined)}
        />
      )}
      <Menu items={ITEMS} align="start">
        <IconButton icon={Plus} label="Add a collection" />
      </Menu>
    </>
  );
}

export function CollectionSection(): ReactNode {
  const { views, search } = useCollections();
  if (!views) return <p className={styles.empty}>Reading…</p>;
  if (views.length === 0) {
    return (
      <p className={styles.empty}>
        Saved requests go here.{' '}
        <Button variant="link" onClick={() => attempt(openFolder)}>
          Open a folder
        </Button>
      </p>
    );
  }
  return (
    <>
      {search !== undefined && (
        <SearchInput
          autoFocus
          label="Find a request"
          className={styles.search}
          value={search}
          onChange={({ target }) => setSearch(target.value)}
          onKeyDown={({ key }) => key === 'Escape' && setSearch(undefined)}
        />
      )}
      <CollectionTree />
    </>
  );
}
