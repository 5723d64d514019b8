import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import mime from 'mime/lite';
import { protocol, session, type Session } from 'electron';
import { PAGE_HEADERS } from '../host/page-headers';

const SCHEME = 'app';
export const APP_ORIGIN = `${SCHEME}://a2a-lens`;
const LOCAL_SCHEMES = new Set([`${SCHEME}:`, 'blob:', 'data:', 'devtools:']);

/** Must run before the app is ready. */
export function registerAppScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, supportFetchAPI: true, codeCache: true } },
  ]);
}

/** The window's session: it can load the page's own files and nothing else, and is granted nothing. */
export function createPageSession(pageFolder: string): Session {
  const pageSession = session.fromPartition('persist:page');
  pageSession.protocol.handle(SCHEME, (request) => serveFile(pageFolder, new URL(request.url)));
  pageSession.webRequest.onBeforeRequest(({ url }, decide) =>
    decide({ cancel: !LOCAL_SCHEMES.has(url.slice(0, url.indexOf(':') + 1)) }),
  );
  pageSession.setPermissionCheckHandler(() => false);
  // Monaco copies and pastes through clipboard events, which need no permission.
  pageSession.setPermissionRequestHandler((_contents, _permission, decide) => decide(false));
  pageSession.on('will-download', (event) => event.preventDefault());
  return pageSession;
}

async function serveFile(pageFolder: string, url: URL): Promise<Response> {
  const notFound = new Response('Not found', { status: 404, headers: PAGE_HEADERS });
  // The page's file names need no escapes, so the path is never decoded and cannot hide a separator.
  const path = join(pageFolder, url.pathname === '/' ? 'index.html' : url.pathname);
  if (!url.href.startsWith(`${APP_ORIGIN}/`) || !path.startsWith(pageFolder)) return notFound;
  // Through net.fetch, the first page would wait for Chromium's network process to start.
  const file = await readFile(path).catch(() => undefined);
  if (!file) return notFound;
  return new Response(file, {
    headers: { ...PAGE_HEADERS, 'Content-Type': mime.getType(path) ?? 'application/octet-stream' },
  });
}
