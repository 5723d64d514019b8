/** Resolves at SIGINT or SIGTERM. The same signal again finds no listener, and ends the process at once. */
export function interruption(): Promise<unknown> {
  return new Promise((resolve) => process.once('SIGINT', resolve).once('SIGTERM', resolve));
}
