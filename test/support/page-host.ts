import { join } from 'node:path';
import type { JSHandle, Page } from 'playwright';
import { build, type Rolldown } from 'vite';
import type { Host } from '../../renderer/host/types';
import { ROOT } from '../../scripts/root';

/** The page keeps its host to itself, so this loads a second copy of the same module beside it. */
export async function pageHost(page: Page): Promise<JSHandle<Host>> {
  const [bundle] = (await build({
    configFile: false,
    logLevel: 'warn',
    build: { write: false, lib: { entry: join(ROOT, 'renderer/host/host.ts'), formats: ['iife'], name: 'bundled' } },
  })) as Rolldown.RolldownOutput[];
  return page.evaluateHandle(`(() => { ${bundle!.output[0].code}; return bundled.host; })()`);
}
