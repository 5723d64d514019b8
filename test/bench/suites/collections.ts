import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sending, writeFiles } from '../../support/collection-files';
import { Lens } from '../../support/lens';
import { race, type Figure } from '../measure';

const CHECKS = 'expect:\n  state: completed\n  textContains: in stock\ncapture:\n  taskId: $.task.id\n';

/** From the click on Open a folder until the sidebar lists it, in a window that has read no collection yet. */
export async function* run(): AsyncGenerator<Figure> {
  const files: Record<string, string> = { 'collection.yml': 'format: 1\nname: Large\nagent: localhost:9\n' };
  for (let n = 0; n < 2000; n++) {
    files[`group ${n % 20}/request ${n}.yml`] = `name: Request ${n}\n${sending(`Is part ${n} in {{depot}}?`, CHECKS)}`;
  }
  const root = writeFiles(mkdtempSync(join(tmpdir(), 'lens-bench-')), files);
  try {
    const [milliseconds] = await race(() => timeOpening(root));
    yield { work: 'Open a collection of 2,000 requests', milliseconds: milliseconds!, target: 1000 };
  } finally {
    rmSync(root, { recursive: true });
  }
}

async function timeOpening(root: string): Promise<number> {
  const lens = await Lens.launch();
  try {
    await lens.answerFolderDialog(root);
    const button = await lens.page.getByRole('button', { name: 'Open a folder' }).elementHandle();
    return await lens.page.evaluate(async (open) => {
      const start = performance.now();
      (open as HTMLElement).click();
      while (!document.querySelector('[role=tree]')?.textContent?.includes('2,000')) {
        await new Promise(requestAnimationFrame);
      }
      return performance.now() - start;
    }, button);
  } finally {
    await lens.close();
  }
}
