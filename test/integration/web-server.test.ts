import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { get, type IncomingMessage } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { startWebServer, type WebServer } from '../../cli/web/web-server';
import { createEngine } from '../../electron/engine/engine';
import type { Reply, Request } from '../../shared/host/link';
import { pack, unpack } from '../../shared/host/packing';
import { BUILT_COMMAND, serve, serveWeb } from '../support/serve-web';

const scratch = mkdtempSync(join(tmpdir(), 'lens-web-'));
const env = { A2A_LENS_HOME: join(scratch, 'command-home') };
const engine = createEngine({
  home: join(scratch, 'home'),
  workerUrl: new URL('../../dist/node/worker.js', import.meta.url),
});
let server: WebServer;
let url: URL;

beforeAll(async () => {
  mkdirSync(join(scratch, 'page'));
  writeFileSync(join(scratch, 'page/index.html'), 'page');
  writeFileSync(join(scratch, 'outside.txt'), 'outside');
  server = await startWebServer(engine, join(scratch, 'page'), 0);
  url = new URL(server.url);
});

afterAll(async () => {
  await server.close();
  await engine.close();
  rmSync(scratch, { recursive: true, force: true });
});

/** Unlike fetch, this sends the path and the Host header exactly as given. */
async function request(path: string, headers = {}): Promise<IncomingMessage> {
  const [response] = await once(get({ host: url.hostname, port: url.port, path, headers }), 'response');
  return response.resume();
}

async function connect(path: string, headers: object): Promise<WebSocket> {
  const socket = new WebSocket(`ws://${url.host}${path}`, { headers: { ...headers } });
  await once(socket, 'open');
  return socket;
}

async function call(socket: WebSocket, input: Request): Promise<Reply> {
  socket.send(pack({ t: 'q', i: 'id', m: 'call', a: [input] }));
  const [bytes] = await once(socket, 'message');
  return (unpack(bytes) as { r: Reply }).r;
}

test('the page is served on loopback, under its token, with a deny-by-default policy', async () => {
  const { statusCode, headers } = await request(url.pathname);
  expect([url.hostname, statusCode]).toEqual(['127.0.0.1', 200]);
  expect(headers['content-security-policy']).toMatch(/^default-src 'none'/);
  expect(headers['referrer-policy']).toBe('no-referrer');
  expect(headers['set-cookie']).toBeUndefined();
  expect((await request(url.pathname, { host: `localhost:${url.port}` })).statusCode).toBe(200);
  expect((await request(url.pathname.slice(0, -1))).headers.location).toBe(url.pathname);
});

test('the page and the socket are refused without the token, to another origin and under another name', async () => {
  const origin = url.origin;
  const refused: [string, object][] = [
    ['/', { origin }],
    [`/${'x'.repeat(32)}/`, { origin }],
    [url.pathname, { origin: 'http://other.test' }],
    [url.pathname, { origin: 'http://127.0.0.1:1' }],
    [url.pathname, { origin: 'null' }],
    [url.pathname, { host: `other.test:${url.port}`, origin: `http://other.test:${url.port}` }],
    [url.pathname, { host: 'localhost.other.test' }],
  ];
  for (const [path, headers] of refused) {
    expect((await request(path, headers)).statusCode).toBe(403);
    await expect(connect(`${path}engine`, headers)).rejects.toThrow('403');
  }
  await expect(connect(`${url.pathname}engine`, {})).rejects.toThrow('403');
});

test('nothing outside the folder of the page is served, and odd requests do no harm', async () => {
  for (const path of ['../outside.txt', '..%2foutside.txt', '%2e%2e/outside.txt', '%00', '%', 'download/none']) {
    expect((await request(url.pathname + path)).statusCode).toBe(404);
  }
  expect((await request(url.pathname, { range: 'bytes=3-1' })).statusCode).toBe(200);
});

test('the address for the browser leads to the page only once', async () => {
  const { pathname } = new URL(server.oneTimeUrl);
  expect((await request(pathname)).headers.location).toBe(url.pathname);
  expect((await request(pathname)).statusCode).toBe(403);
});

test('the socket reaches the engine and outlives a message that it cannot read', async () => {
  const socket = await connect(`${url.pathname}engine`, { origin: url.origin });
  socket.send(Uint8Array.of(0xc1));
  socket.send(pack(null));
  await call(socket, { group: 'state', name: 'set', input: { key: 'k', value: 'kept' } });
  expect(await call(socket, { group: 'state', name: 'get', input: { key: 'k' } })).toEqual({ value: 'kept' });
  expect((await call(socket, { group: 'desktop', name: 'openLink' })).error).toBeDefined();
  socket.close();
});

test('uploads are removed when the server closes', async () => {
  const socket = await connect(`${url.pathname}engine`, { origin: url.origin });
  const { value: handle } = await call(socket, { group: 'files', name: 'createTemporary', input: { name: 'a.txt' } });
  const { value: path } = await call(socket, { group: 'files', name: 'finish', input: { handle } });
  expect(existsSync(path as string)).toBe(true);
  await server.close();
  expect(existsSync(path as string)).toBe(false);
});

test('the command serves by default, with a new token at each launch, until interrupted', async () => {
  const launches = await Promise.all([serve(BUILT_COMMAND, env), serveWeb({ A2A_LENS_HOME: join(scratch, 'other') })]);
  const [first, second] = launches.map((launch) => new URL(launch.url));
  const run = (...args: string[]) =>
    spawnSync(process.execPath, [BUILT_COMMAND[1]!, ...args], { env: { ...process.env, ...env }, encoding: 'utf8' });
  const taken = run('web', '--port', first!.port);
  const mistyped = run('sned');
  const statuses = await Promise.all(launches.map((launch) => launch.stop()));

  expect(first!.pathname).not.toBe(second!.pathname);
  expect(taken.stderr).toContain(`Port ${first!.port} is in use`);
  expect(mistyped).toMatchObject({ status: 2, stderr: expect.stringContaining('sned') });
  // Windows has no signals: there the process is simply ended.
  expect(statuses).toEqual(process.platform === 'win32' ? [null, null] : [0, 0]);
});
