import { ChevronDown, KeyRound, Layers, Pencil, Plus, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { stemOf } from '../../shared/collections/paths';
import { Button, Menu, revealInvisible, type MenuItem } from '../ui';
import { currentCollection, engine, scoped, useCollections } from './collection-store';
import styles from './collections.module.css';
import { askName } from './name-dialog';
import { remove } from './item-actions';
import { openSource } from './open-tabs';
import { followFiles, inTurn } from './saved-tabs';
import { showSecrets } from './secrets-dialog';

export function EnvironmentPicker(): ReactNode {
  const state = useCollections();
  const collection = currentCollection(state);
  if (!collection) return null;
  const { root, environments } = collection;
  const chosen = state.environments[root];
  const file = environments.find(({ name }) => name === chosen);

  function choose(name: string | undefined): Promise<void> {
    useCollections.setState({ environments: { ...state.environments, [root]: name } });
    return inTurn(() => followFiles(root));
  }
  async function add(name: string): Promise<void> {
    const path = await engine.addEnvironment({ root, name });
    await choose(stemOf(path));
    await openSource({ root, path });
  }
  const items: MenuItem[] = [
    { heading: revealInvisible(collection.name) },
    { label: 'No environment', checked: chosen === undefined, run: () => choose(undefined) },
    ...environments.map(({ name, problem }) => ({
      label: revealInvisible(name),
      hint: problem && 'broken',
      checked: name === chosen,
      run: () => choose(name),
    })),
    'separator',
    { label: 'Edit variables', icon: Pencil, run: () => openSource({ root, path: file?.path ?? '' }) },
    { label: 'Secrets…', icon: KeyRound, run: () => showSecrets(scoped({ root, path: '' })) },
    {
      label: 'New environment…',
      icon: Plus,
      run: () => askName({ title: 'New environment', action: 'Create', use: add }),
    },
    {
      label: 'Delete this environment',
      icon: Trash2,
      danger: true,
      disabled: !file,
      run: () => remove({ ...file!, root }),
    },
  ];
  const label = chosen === undefined ? 'No environment' : `${revealInvisible(chosen)}${file ? '' : ' (missing)'}`;
  return (
    <Menu items={items}>
      <Button icon={Layers} aria-label={`Environment: ${label}`} className={styles.environment}>
        <span className="truncate">{label}</span>
        <ChevronDown aria-hidden />
      </Button>
    </Menu>
  );
}
