import { ChevronDown, GitMerge } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { parentOf } from '../../shared/collections/paths';
import { useCommand } from '../app/commands';
import type { Composer } from '../composer/composer-extensions';
import { requestTitle } from '../composer/request-title';
import { attempt, Button, Dialog, Menu } from '../ui';
import styles from './collections.module.css';
import { LineDiff } from './line-diff';
import { openSource } from './open-tabs';
import { askWhereToSave, saveConversation } from './save-dialog';
import { linkOf, type SavedLink } from './saved-link';
import { keepBoth, saveTab, saveTabAs, takeFile } from './saved-tabs';

export function SaveButton({ tabId, draft, recordingId }: Composer): ReactNode {
  const link = linkOf(draft);
  /** The clash that the user has put off. */
  const [putOff, setPutOff] = useState<string>();
  const saveAs = (): Promise<void> =>
    askWhereToSave({
      title: 'Save request',
      name: requestTitle(draft),
      folder: link && { root: link.root, path: parentOf(link.path) },
      save: (folder, name) => saveTabAs(tabId, folder, name),
    });
  const save = (): unknown => (link?.clash ? setPutOff(undefined) : link && !link.lost ? saveTab(tabId) : saveAs());
  const saveAll = (): Promise<void> => saveConversation(recordingId!, requestTitle(draft));
  useCommand('request.save', save);
  useCommand('request.saveAs', saveAs);
  useCommand('request.saveConversation', saveAll, recordingId !== undefined);

  const items = [
    { label: 'Save as…', shortcut: 'Mod+Shift+S', run: saveAs },
    { label: 'Save conversation…', disabled: !recordingId, run: saveAll },
    { label: 'Edit as YAML', disabled: !link, run: () => openSource(link!) },
  ];
  return (
    <div className={styles.split}>
      <Button icon={link?.clash ? GitMerge : undefined} title={link?.lost} onClick={() => attempt(save)}>
        Save
      </Button>
      <Menu items={items}>
        <Button icon={ChevronDown} aria-label="More ways to save" />
      </Menu>
      {link?.clash !== undefined && link.clash !== putOff && (
        <ClashDialog tabId={tabId} link={link} onClose={() => setPutOff(link.clash)} />
      )}
    </div>
  );
}

function ClashDialog({ tabId, link, onClose }: { tabId: string; link: SavedLink; onClose(): void }): ReactNode {
  const footer = (
    <>
      <Button onClick={onClose}>Decide later</Button>
      <Button onClick={() => attempt(() => takeFile(tabId))}>Use the file</Button>
      <Button variant="primary" onClick={() => attempt(() => keepBoth(tabId))}>
        Keep both
      </Button>
    </>
  );
  return (
    <Dialog title={`${link.path} changed on disk`} width={720} footer={footer} onClose={onClose}>
      <div className="stack">
        <p>
          You have unsaved edits to it. <b>Keep both</b> saves yours as a second request. <b>Use the file</b> moves
          yours to a new tab.
        </p>
        <LineDiff label="What changed on disk" before={link.text} after={link.clash!} />
      </div>
    </Dialog>
  );
}
