import { useState, type ReactNode } from 'react';
import { attempt, Button, Field, FormDialog, revealInvisible, Select, showDialog } from '../ui';
import { currentCollection, engine, keyOf, refreshCollections, reveal, scoped } from './collection-store';
import { useCollections, type Place } from './collection-store';
import { NameField } from './name-dialog';
import { openFolder } from './item-actions';
import { announceSecrets } from './saved-tabs';

const DEFAULT_COLLECTION = 'My requests';

interface SaveQuestion {
  title: string;
  name: string;
  /** Where to save unless the user chooses otherwise. */
  folder?: Place;
  save(folder: Place, name: string): Promise<unknown>;
}

function SaveDialog({ title, name: first, folder, save, onClose }: SaveQuestion & { onClose(): void }): ReactNode {
  const views = useCollections((state) => state.views) ?? [];
  const places = views.flatMap(({ root, name, items, problem }) => {
    const labels = new Map([['', revealInvisible(name)]]);
    for (const item of items) {
      const parent = labels.get(item.path.split('/').slice(0, -1).join('/'));
      if (item.kind === 'folder') labels.set(item.path, `${parent} / ${revealInvisible(item.name)}`);
    }
    return problem ? [] : [...labels].map(([path, label]) => ({ root, path, label, value: keyOf({ root, path }) }));
  });
  const [name, setName] = useState(first);
  const [chosen, setChosen] = useState(keyOf(folder ?? { root: currentCollection()?.root ?? '', path: '' }));
  const place = places.find(({ value }) => value === chosen) ?? places[0];

  async function chooseFolder(): Promise<void> {
    const root = await openFolder();
    if (!root) return;
    await refreshCollections();
    setChosen(keyOf({ root, path: '' }));
  }

  async function submit(): Promise<void> {
    const { root, path } = place ?? { root: await engine.create({ name: DEFAULT_COLLECTION }), path: '' };
    await refreshCollections();
    await save({ root, path }, name.trim());
  }
  return (
    <FormDialog title={title} action="Save" onSubmit={submit} onClose={onClose}>
      <NameField value={name} onChange={setName} />
      <Field label="Save in" hint={place?.root ?? 'A new collection in the data folder of A2A Lens.'}>
        <Select
          value={place?.value ?? ''}
          options={place ? places : [{ value: '', label: DEFAULT_COLLECTION }]}
          onChange={setChosen}
        />
      </Field>
      <p className="muted">
        To keep it in Git and run it in CI,{' '}
        <Button variant="link" onClick={() => attempt(chooseFolder)}>
          choose a folder
        </Button>{' '}
        in your project.
      </p>
    </FormDialog>
  );
}

export function askWhereToSave(question: SaveQuestion): Promise<void> {
  return showDialog((close) => <SaveDialog {...question} onClose={close} />);
}

export function saveConversation(recordingId: string, name: string): Promise<void> {
  return askWhereToSave({
    title: 'Save the conversation as a folder of requests',
    name: name.slice(0, 60),
    async save(folder, chosen) {
      const { path, ...made } = await engine.addConversation({ ...scoped(folder), name: chosen, recordingId });
      reveal({ root: folder.root, path });
      announceSecrets(made, scoped(folder));
    },
  });
}
