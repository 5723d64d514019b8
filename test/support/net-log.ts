import { readFileSync } from 'node:fs';

/** Keeps Chromium on this machine, even if a change makes the app reach out. Its network log still shows the attempt. */
export const LOOPBACK_ONLY = '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost';

/** The addresses and hosts in a log written by `--log-net-log`, which is whole once the app has quit. */
export function requestsIn(log: string): string[] {
  const { events } = JSON.parse(readFileSync(log, 'utf8')) as {
    events: { params?: { url?: string; host?: string } }[];
  };
  if (events.length === 0) throw new Error(`Nothing was logged in ${log}.`);
  return events.flatMap(({ params }) => params?.url ?? params?.host ?? []);
}
