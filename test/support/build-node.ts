import { buildParts } from '../../scripts/build-parts';

/** Vitest's global setup for tests that run the built command. */
export async function setup(): Promise<void> {
  await buildParts(['node']);
}
