import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import mime from 'mime/lite';
import { protocol, session, type ProtocolResponse, type Session } from 'electron';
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
  // Not protocol.handle, which loads all of Node's fetch before it serves the first byte.
  pageSession.protocol.registerBufferProtocol(SCHEME, async ({ url }, respond) =>
    respond({ ...(await serveFile(pageFolder, new URL(url))), headers: PAGE_HEADERS }),
  );
  pageSession.webRequest.onBeforeRequest(({ url }, decide) =>
    decide({ cancel: !LOCAL_SCHEMES.has(url.slice(0, url.indexOf(':') + 1)) }),
  );
  pageSession.setPermissionCheckHandler(() => false);
  // Monaco copies and pastes through clipboard events, which need no permission.
  pageSession.setPermissionRequestHandler((_contents, _permission, decide) => decide(false));
  pageSession.on('will-download', (event) => event.preventDefault());
  return pageSession;
}

async function serveFile(pageFolder: string, url: URL): Promise<ProtocolResponse> {
  const notFound = { statusCode: 404, mimeType: 'text/plain', data: Buffer.from('Not found') };
  // The page's file names need no escapes, so the path is never decoded and cannot hide a separator.
  const path = join(pageFolder, url.pathname === '/' ? 'index.html' : url.pathname);
  if (!url.href.startsWith(`${APP_ORIGIN}/`) || !path.startsWith(pageFolder)) return notFound;
  const data = await readFile(path).catch(() => undefined);
  return data ? { mimeType: mime.getType(path) ?? 'application/octet-stream', data } : notFound;
}
