import type { Core } from '../engine/core';
import { hostDemo, lastDemoSite } from './demo-host';

/** Starts the demo agent again when `address` is where an earlier launch of the workspace ran it. */
export async function wakeDemo(core: Core, address: string): Promise<void> {
  if (!core.workspace || !address.startsWith('http://127.0.0.1:')) return;
  const last = await lastDemoSite(core);
  if (!last || !`${address}/`.startsWith(`${last.url}/`)) return;
  // When the port is taken, the request that follows shows what is there.
  await hostDemo(core, { mayMove: false }).catch(() => undefined);
}
