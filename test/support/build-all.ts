import { buildParts } from '../../scripts/build-parts';
import { findElectron } from '../../scripts/runtime';

/** Playwright's global setup. With no Electron to be had, it fails with the reason. */
export default async function buildAll(): Promise<void> {
  findElectron();
  await buildParts();
}
