import { UserError } from '../../shared/user-error';
import { host } from '../host/host';
import { attempt } from '../ui';
import { contributions } from './registry';

function extensions(): string[] {
  return contributions('fileHandlers').flatMap((handler) => handler.extensions);
}

async function openFile(name: string, pathOf: () => string | Promise<string>): Promise<void> {
  const handler = contributions('fileHandlers').find((candidate) =>
    candidate.extensions.some((extension) => name.toLowerCase().endsWith(extension)),
  );
  if (!handler) throw new UserError(`${name} cannot be opened. A2A Lens opens ${extensions().join(', ')} files.`);
  await handler.open({ name, path: await pathOf() });
}

async function openFiles(files: Iterable<File>): Promise<void> {
  for (const file of files) await attempt(() => openFile(file.name, () => host.pathOf(file)));
}

export async function pickAndOpen(): Promise<void> {
  await openFiles(await host.pickFiles({ accept: extensions().join(','), multiple: true }));
}

/** Takes files from the system, and those dropped where no pane wanted them. */
export function listenForFiles(): void {
  host.onOpenFile((path) => attempt(() => openFile(path.split(/[\\/]/).at(-1)!, () => path)));
  addEventListener('dragover', (event) => {
    if (event.dataTransfer?.types.includes('Files')) event.preventDefault();
  });
  addEventListener('drop', (event) => {
    if (event.defaultPrevented || !event.dataTransfer?.files.length) return;
    event.preventDefault();
    void openFiles([...event.dataTransfer.files]);
  });
}
