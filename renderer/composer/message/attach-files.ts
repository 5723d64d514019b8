import { UserError } from '../../../shared/user-error';
import { updateTab } from '../../app/tab-store';
import { attempt } from '../../ui';
import { filePart } from '../attached-files';
import type { Composer } from '../composer-extensions';
import { readParams } from '../draft/params';
import { withPartsAdded } from '../draft/parts';

/** One file that cannot be read does not keep the others out. */
export async function attachFiles({ tabId, draft, update }: Composer, files: File[]): Promise<void> {
  for (const file of files) {
    await attempt(async () => {
      const { problem } = readParams(draft.params);
      if (problem) throw new UserError(`${file.name} was not attached. ${problem}`);
      const part = await filePart(file);
      update((latest) => withPartsAdded(latest, [part]));
      updateTab(tabId, { section: undefined });
    });
  }
}
