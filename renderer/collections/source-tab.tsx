import { useEffect, useMemo, type ReactNode } from 'react';
import { isLostCredential } from '../../shared/collections/find-credentials';
import { credentialsIn } from '../../shared/collections/mask-source';
import { parseFile } from '../../shared/collections/parse-file';
import { kindOfFile, parentOf, stemOf } from '../../shared/collections/paths';
import { describeProblem } from '../../shared/collections/problem';
import { useCommand } from '../app/commands';
import { updateTab, type Tab } from '../app/tab-store';
import { CodeEditor } from '../editor/code-editor';
import { attempt, Button, Notice, Tabs, toast, UntrustedText, usePull } from '../ui';
import { engine, scoped, useCollections } from './collection-store';
import styles from './collections.module.css';
import { LineDiff } from './line-diff';
import type { SourceData } from './open-tabs';
import { announceSecrets } from './saved-tabs';
import { SettingsFields } from './settings-fields';
import { editedText, withEditedText } from './source-edit';
import { useSettingsForm } from './use-settings-form';
import { VariableScope } from './use-variables';

const VIEWS = [
  { id: 'form', label: 'Form' },
  { id: 'yaml', label: 'YAML' },
] as const;

export function SourceTab({ tab: { id, data } }: { tab: Tab<SourceData> }): ReactNode {
  const { root, path, base } = data;
  const [kind, text] = [kindOfFile(path), editedText(data)];
  const view = useCollections(({ views }) => views?.find((other) => other.root === root));
  const chosen = useCollections(({ environments }) => environments[root]);
  const scope =
    kind === 'environment'
      ? { root, path: '', environment: stemOf(path) }
      : { root, path: kind === 'request' ? path : parentOf(path), environment: chosen };
  const problem = [view, ...(view?.items ?? []), ...(view?.environments ?? [])].find(
    (one) => one?.problem?.file === path,
  )?.problem;
  // The base is in the key, so that what was read before a save is never taken for a change after it.
  const disk = usePull([root, path, base], () => engine.readSource({ root, path }), {
    on: { collectionChanged: true },
  });
  const theirs = disk.data?.text;
  const changed = theirs !== undefined && theirs !== base;
  const clash = changed && text !== base && text !== theirs;
  const holdsMask = useMemo(() => credentialsIn(text, path).some(isLostCredential), [text, path]);
  const setText = (edited: string, more?: Partial<SourceData>): void =>
    updateTab<SourceData>(id, (latest) => ({ ...withEditedText(latest, edited), ...more }));
  const { form, change, assertFinished } = useSettingsForm(path, text, setText);
  // Mending a broken file must not take its editor away.
  useEffect(() => {
    if (!form) updateTab<SourceData>(id, { asYaml: true });
  }, [id, form]);
  useEffect(() => {
    if (changed && !clash) updateTab<SourceData>(id, { text: theirs, textWithSecret: undefined, base: theirs });
  }, [id, changed, clash, theirs]);

  async function save(): Promise<void> {
    assertFinished();
    const saved = await engine.saveSource({ ...scoped(data), text, base: disk.error ? '' : base });
    updateTab<SourceData>(id, (latest) => ({
      base: saved.text,
      ...(editedText(latest) === text && { text: saved.text, textWithSecret: undefined }),
    }));
    announceSecrets(saved, scope);
  }
  useCommand('request.save', save);

  function settle(kept: string, other: string, message: string): void {
    setText(kept, { base: theirs });
    toast(message, { action: { label: 'Bring it back', run: () => setText(other) } });
  }
  const choices = (
    <>
      <Button size="small" onClick={() => settle(theirs!, text, 'Your edit was put aside.')}>
        Use the file
      </Button>
      <Button size="small" onClick={() => settle(text, theirs!, 'Save will replace the file’s version.')}>
        Keep mine
      </Button>
    </>
  );
  const editor = <CodeEditor key={id} label={path} language="yaml" value={text} onChange={setText} />;
  const views = (
    <Tabs
      label="View"
      tabs={VIEWS}
      value={data.asYaml ? 'yaml' : 'form'}
      onChange={(shown) => {
        if (form || shown === 'yaml') updateTab<SourceData>(id, { asYaml: shown === 'yaml' });
        else void attempt(() => parseFile(kind, text, path));
      }}
    >
      {form && !data.asYaml ? (
        <SettingsFields
          kind={kind}
          form={form}
          onChange={change}
          saveFirst={kind === 'collection' && text !== base ? save : undefined}
        />
      ) : (
        editor
      )}
    </Tabs>
  );
  return (
    <div className="fill">
      <div className={styles.bar}>
        <span className="grow truncate" title={root}>
          <span className="muted">
            <UntrustedText text={view?.name ?? root} /> /{' '}
          </span>
          <UntrustedText text={path} />
        </span>
        <Button variant="primary" shortcut="Mod+S" disabled={clash} onClick={() => attempt(save)}>
          Save
        </Button>
      </div>
      <div className={styles.notices}>
        {clash && (
          <Notice tone="warning" title="The file changed on disk while you edited it" actions={choices}>
            Lines with − are only in the file, and lines with + only in your edit.
          </Notice>
        )}
        {holdsMask && (
          <Notice tone="warning" title="Enter the credential again">
            Only its mask was kept. If you save now, it becomes a secret without a value.
          </Notice>
        )}
        {(problem || disk.error) && <Notice tone="danger">{problem ? describeProblem(problem) : disk.error}</Notice>}
      </div>
      {clash ? (
        <div className={styles.notices}>
          <LineDiff label="The file and your edit" before={theirs} after={text} />
        </div>
      ) : (
        <VariableScope value={scope}>{kind === 'request' ? editor : views}</VariableScope>
      )}
    </div>
  );
}
