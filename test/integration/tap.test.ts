import { once } from 'node:events';
import { readFile, writeFile } from 'node:fs/promises';
import { request } from 'node:http';
import { constants, createServer, type ServerHttp2Stream } from 'node:http2';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import { invokeHere, recorderJobs } from '../../electron/recorder/recorder';
import type { RelayJobs } from '../../electron/relay/relay-jobs';
import { listen } from '../../electron/system/listen';
import { encodeProtobuf } from '../../shared/protocol/protobuf/encode-protobuf';
import { shapeOf } from '../../shared/protocol/schema/shapes';
import { BINDINGS, VERSIONS } from '../../shared/protocol/wire';
import { sendTo, startDelegatingAgent, traceparent } from '../support/agent-chain';
import { generateCertificates } from '../support/certificates';
import { runCli } from '../support/cli';
import { callAgent, closing, scratchFolder, testCore } from '../support/core';
import { appended, artifactTexts, chunk, status, task } from '../support/payloads';
import { framed, messageOf, openHttp, protobufMessage, rawGrpc, rawHttp, rpc } from '../support/raw-client';
import { startServing, tapOn } from '../support/relay';
import { startScriptedAgent, type ScriptedCall } from '../support/scripted-agent';
import { startSdkAgent } from '../support/sdk-agent';

const STREAM = rpc('/rpc', 'SendStreamingMessage', messageOf('hello'));
const CARD = { method: 'GET', path: '/.well-known/agent-card.json' };

async function tapped(script: (call: ScriptedCall) => unknown, options?: Parameters<typeof startScriptedAgent>[1]) {
  const agent = closing(await startScriptedAgent(script, options));
  return { agent, ...(await tapOn(agent.url)) };
}

/** A gRPC agent that does to the HTTP/2 stream whatever a test says. */
async function tappedGrpc(script: (stream: ServerHttp2Stream, headers: object) => unknown) {
  const server = closing(createServer());
  server.on('stream', (stream: ServerHttp2Stream, headers) =>
    script(
      stream.on('error', () => {}),
      headers,
    ),
  );
  const address = `127.0.0.1:${await listen(server, '127.0.0.1', 0)}`;
  const supportedInterfaces = [{ url: address, protocolBinding: 'GRPC', protocolVersion: '1.0' }];
  return { direct: `http://${address}`, ...(await tapped(() => {}, { card: { supportedInterfaces } })) };
}

const event = (payload: object) =>
  encodeProtobuf(JSON.parse(JSON.stringify(payload)), shapeOf('1.0', 'StreamResponse'));

describe('bytes pass unchanged', () => {
  test('a compressed request and reply, with trailers, which are recorded as text', async () => {
    const sent = gzipSync(STREAM.body!);
    const reply = gzipSync(`data: ${JSON.stringify({ jsonrpc: '2.0', id: 1, result: task('completed') })}\r\n\r\n`);
    const { url, agent, core, recorded } = await tapped(({ response }) => {
      response.writeHead(200, [
        'Content-Type',
        'text/event-stream',
        'Content-Encoding',
        'gzip',
        'X-Twice',
        'a',
        'X-Twice',
        'b',
      ]);
      response.addTrailers({ 'x-checksum': '42' });
      response.end(reply);
    });
    const headers = { ...STREAM.headers, 'content-encoding': 'gzip', 'x-own': 'kept' };
    const got = await rawHttp(url, { ...STREAM, headers, body: sent });
    expect(got).toMatchObject({ body: reply, headers: { 'x-twice': 'a, b' }, trailers: { 'x-checksum': '42' } });
    expect(agent.calls[0]!.headers).toEqual({
      ...headers,
      host: new URL(agent.url).host,
      connection: 'keep-alive',
      'content-length': String(sent.length),
    });
    const [summary] = await recorded();
    expect(summary).toMatchObject({ kind: 'tap', title: 'hello', state: 'completed' });
    expect((await core.recorder.exchanges(summary!.id, 0, 9)).items[0]!.request.tapped).toBe(true);
  });

  test('gRPC metadata, compressed messages and status', async () => {
    const seen: { headers: object; body: Buffer }[] = [];
    const { url, direct, core, recorded } = await tappedGrpc(async (stream, headers) => {
      seen.push({ headers, body: await buffer(stream.iterator({ destroyOnReturn: false })) });
      stream.respond({ 'content-type': 'application/grpc', 'grpc-encoding': 'gzip', 'x-head-bin': 'AAE' }, {
        waitForTrailers: true,
        sendDate: false,
      } as never);
      stream.on('wantTrailers', () => stream.sendTrailers({ 'grpc-status': '8', 'grpc-message': 'too%20much' }));
      stream.end(framed(gzipSync(event(task('working'))), true));
    });
    const body = framed(gzipSync(protobufMessage('squeezed')), true);
    const metadata = { 'grpc-timeout': '90S', 'grpc-encoding': 'gzip', 'user-agent': 'mine/1', 'x-key-bin': 'AAEC' };
    expect(await rawGrpc(url, body, metadata).reply).toEqual(await rawGrpc(direct, body, metadata).reply);
    expect(seen[0]).toEqual(seen[1]);
    const [summary] = await recorded();
    expect(summary).toMatchObject({ title: 'squeezed', state: 'working', binding: 'grpc' });
    expect((await core.recorder.outcome(summary!.id)).error).toMatchObject({ message: 'too much' });
  });

  test('a gRPC reply of trailers only, and a reset stream', async () => {
    const { url, direct } = await tappedGrpc((stream, headers) => {
      if ('x-refuse' in headers)
        return stream.respond({ 'content-type': 'application/grpc', 'grpc-status': '5' }, {
          endStream: true,
          sendDate: false,
        } as never);
      stream.respond({ 'content-type': 'application/grpc' }, { waitForTrailers: true, sendDate: false } as never);
      stream.write(framed(event(task('working'))), () =>
        stream.session!.ping(() => stream.close(constants.NGHTTP2_ENHANCE_YOUR_CALM)),
      );
    });
    const body = framed(protobufMessage('hello'));
    for (const metadata of [{ 'x-refuse': '1' }, {}] as Record<string, string>[]) {
      expect(await rawGrpc(url, body, metadata).reply).toEqual(await rawGrpc(direct, body, metadata).reply);
    }
  });

  test('an upload reaches the agent before it has ended', async () => {
    const { url, agent, recorded } = await tapped(() => {});
    // The card's handler answers without reading a body, so an answer shows that the request was not held back.
    const upload = request(url, { ...CARD, method: 'POST', agent: false });
    upload.write('the first half');
    const [response] = await once(upload, 'response');
    expect(response.statusCode).toBe(200);
    upload.destroy();
    await agent.close();
    expect((await rawHttp(url, STREAM)).body.toString()).toContain('nothing is listening there');
    expect(await recorded()).toMatchObject([{ title: 'hello', errorName: 'ConnectionRefusedError' }]);
  });
});

describe.each(BINDINGS)('on %s', (binding) => {
  test('a cut stream is cut for the client too, after all that came', async () => {
    const { url, recorded } = await tapped((call) => {
      call.events(task('working'), chunk('Half '), appended('way'));
      call.cut();
    });
    const { json } = await callAgent(testCore(), { agent: url, binding, follow: 'none' });
    expect(artifactTexts(json)).toEqual(['Half way']);
    expect(json.error.name).toBe('ConnectionLostError');
    expect(await recorded()).toMatchObject([{ state: 'working', errorName: 'ConnectionLostError' }]);
  });

  test('an event arrives while the stream is open, and hanging up reaches the agent', async () => {
    const { url, agent, core, recorded } = await tapped((call) => call.events(task('working')));
    const client = testCore();
    const hangUp = new AbortController();
    client.on('recordingChanged', ({ summary }) => summary.state === 'working' && hangUp.abort());
    await client.calls.run(
      { agent: url, binding, operation: 'SendStreamingMessage', params: JSON.stringify(messageOf('hi')) },
      { signal: hangUp.signal },
    );
    await agent.calls[0]!.closed;
    const [summary] = await recorded();
    expect((await core.recorder.outcome(summary!.id)).problem?.kind).toBe('stopped');
  });

  test('forwarding does not wait for the recorder', async () => {
    const agent = closing(
      await startScriptedAgent((call) => {
        call.events(task('working'), chunk(''));
        for (let i = 0; i < 12; i++) call.events(appended('x'.repeat(2 ** 20)));
        call.events(status('completed'));
        call.end();
      }),
    );
    let held: Promise<unknown> | undefined;
    const core = testCore({
      startWorker(home, { notify }) {
        const invoke = invokeHere(home, notify);
        return async (name, args) => (await held, invoke(name, args));
      },
    });
    const { url, recorded } = await tapOn(agent.url, core);
    await (held = callAgent(testCore(), { agent: url, binding }));
    expect(await recorded()).toMatchObject([{ state: 'completed', events: 15 }]);
  });
});

test('a client that does not read holds the agent back', async () => {
  const piece = `: ${'x'.repeat(2 ** 20)}\n\n`;
  let written = 0;
  const { url } = await tapped(async ({ response }) => {
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (; written < 60; written++) if (!response.write(piece)) await once(response, 'drain');
    response.end();
  });
  const response = await openHttp(url, STREAM);
  for (let before = -1; written !== before; await sleep(200)) before = written;
  expect(written).toBeLessThan(45);
  expect((await buffer(response)).length).toBe(60 * piece.length);
});

test('an agent behind TLS is tapped on every binding, once its CA is trusted', async () => {
  const certificates = generateCertificates();
  onTestFinished(certificates.remove);
  const agent = closing(
    await startSdkAgent({ tls: { key: certificates.read('server.key'), cert: certificates.read('server.pem') } }),
  );
  const tap = await startServing(['tap', agent.url, '--ca', certificates.path('ca.pem'), '--json']);
  for (const binding of BINDINGS) await callAgent(testCore(), { agent: tap.url, binding });
  const { calls } = await tap.stop();
  expect(calls).toMatchObject(BINDINGS.map((binding) => ({ binding, state: 'completed' })));
});

test('the command sums its findings over all recordings, but for a muted rule', async () => {
  const agent = closing(
    await startScriptedAgent(
      (call) => (
        call.events(task('working'), appended('orphan'), status('completed'), status('completed')),
        call.end()
      ),
    ),
  );
  const rulesOf = async (...options: string[]) => {
    const tap = await startServing(['tap', agent.url, '--json', ...options]);
    for (const _call of [1, 2]) await rawHttp(tap.url, STREAM);
    return (await tap.stop()).findings.map(({ rule, count }: { rule: string; count: number }) => `${rule} ${count}`);
  };
  const all = await rulesOf();
  expect(all).toContain('artifact/append-unknown 2');
  expect(await rulesOf('--mute', 'artifact/append-unknown')).toEqual(
    all.filter((line: string) => line !== 'artifact/append-unknown 2'),
  );
});

describe('the card', () => {
  test('points at the tap on every binding and version, and so does the extended card', async () => {
    const agent = closing(await startSdkAgent({ extendedCard: { name: 'For members' } }));
    const { url, recorded } = await tapOn(agent.url);
    const client = testCore();
    for (const binding of BINDINGS) {
      for (const version of VERSIONS) {
        const { json } = await callAgent(client, {
          agent: url,
          binding,
          version,
          operation: 'GetExtendedAgentCard',
          params: {},
        });
        const text = JSON.stringify(json.result ?? json.card);
        expect(text).toContain('For members');
        expect(new Set(text.match(/127\.0\.0\.1:\d+/g))).toEqual(new Set([new URL(url).host]));
      }
    }
    expect(await recorded(6)).toHaveLength(1);
  });

  test('may come from a file, name two origins and be signed', async () => {
    const [first, second] = await Promise.all(
      ['one', 'two'].map(async () => closing(await startScriptedAgent((call) => call.result(task('completed'))))),
    );
    const card = JSON.parse((await rawHttp(first!.url, CARD)).body.toString());
    card.supportedInterfaces[1].url = `${second!.url}/rest`;
    const file = join(scratchFolder(), 'card.json');
    await writeFile(file, JSON.stringify({ ...card, signatures: [{ protected: 'e30', signature: 'AA' }] }));
    const {
      url,
      status: { warnings },
      recorded,
    } = await tapOn(file);
    expect(warnings).toEqual([expect.stringContaining('breaks the signature')]);
    for (const binding of ['jsonrpc', 'rest'] as const)
      await callAgent(testCore(), { agent: url, binding, operation: 'SendMessage' });
    expect([first!.calls.length, second!.calls.length]).toEqual([1, 1]);
    expect(await recorded(2)).toMatchObject([{ binding: 'jsonrpc' }, { binding: 'rest' }]);
  });

  test('a redirect within the agent stays within the tap', async () => {
    const { url } = await tapped(({ response, headers }) =>
      response.writeHead(307, { location: `http://${headers.host}/rpc/` }).end(),
    );
    expect((await rawHttp(url, STREAM)).headers.location).toBe(`${url}/rpc/`);
  });
});

describe('it forwards only to its agent', () => {
  test('whatever the Host, the page or the request target', async () => {
    const other = closing(await startScriptedAgent((call) => call.end()));
    const { url, agent } = await tapped((call) => call.end());
    const statusOf = async (path: string, headers = {}) => (await rawHttp(url, { ...STREAM, path, headers })).status;
    const otherHost = new URL(other.url).host;

    expect(await statusOf('/rpc', { host: `rebound.example:${new URL(url).port}` })).toBe(403);
    expect(await statusOf('/rpc', { origin: 'https://page.example' })).toBe(403);
    expect(await statusOf('/rpc', { origin: 'null' })).toBe(403);
    expect(await statusOf('/rpc', { 'sec-fetch-site': 'cross-site' })).toBe(403);
    expect(await statusOf(`${other.url}/rpc`)).toBe(403);
    expect(await statusOf('/~origin-7/rpc')).toBe(404);
    const grpc = await rawGrpc(url, framed(protobufMessage('hi')), { ':authority': 'rebound.example' }).reply;
    expect(grpc.headers['grpc-status']).toBe('7');
    expect(agent.calls).toHaveLength(0);

    expect(await statusOf('/rpc', { host: otherHost })).toBe(200);
    expect(await statusOf(`//${otherHost}/rpc`)).toBe(200);
    expect(await statusOf('/rpc', { origin: 'http://localhost:3000' })).toBe(200);
    expect([agent.calls.length, other.calls.length]).toEqual([3, 0]);
  });

  test('and not to its neighbour behind the same gateway', async () => {
    const agent = closing(await startSdkAgent({ pathPrefix: '/agents/a' }));
    const { url } = await tapOn(agent.url);
    expect((await sendTo(url, 'hello')).result.task.status.state).toBe('TASK_STATE_COMPLETED');
    for (const path of ['/agents/b', '/agents/ab', '/agents/a/../b', '/agents/a/..%2Fb']) {
      expect((await rawHttp(url, { ...STREAM, path })).body.toString()).toContain('forwards only to');
    }
  });

  test('the command adds none of the user’s credentials, and stores none of the client’s', async () => {
    const agent = closing(await startScriptedAgent((call) => call.result(task('completed'))));
    const trace = join(scratchFolder(), 'calls.a2atrace');
    const tap = await startServing(['tap', agent.url, '--bearer-env', 'TOKEN', '--trace', trace], {
      env: { TOKEN: 'the-users-own-token' },
    });
    await sendTo(tap.url, 'anonymous');
    await sendTo(tap.url, 'signed in', { headers: { authorization: 'Bearer the-clients-token' } });
    await sendTo(tap.url, 'nameless', { message: { messageId: undefined } });
    expect(agent.calls.map(({ headers }) => headers.authorization)).toEqual([
      undefined,
      'Bearer the-clients-token',
      undefined,
    ]);
    expect(await tap.printed(/data\/required-field/)).toMatch(
      /SendMessage “signed in” → completed[^]*In the request.*messageId/,
    );
    await tap.stop();
    const har = `${trace}.har`;
    await runCli(['trace', 'export', trace, '--format', 'har', '--output', har]);
    const written = await readFile(har, 'utf8');
    expect(written).toContain('signed in');
    expect(written).not.toContain('the-clients-token');
  });
});

describe('recordings', () => {
  test.each(BINDINGS)('on %s, each conversation is one timeline, however they interleave', async (binding) => {
    const { url, core, recorded } = await tapOn(closing(await startSdkAgent()).url);
    const client = testCore();
    const send = async (text: string, ids = {}) =>
      (await callAgent(client, { agent: url, binding, params: messageOf(text, ids) })).json.task;
    const [asked, greeted] = [await send('ask'), await send('hello')];
    await send('Friday', { taskId: asked.id });
    await send('again', { contextId: greeted.contextId });
    await callAgent(client, { agent: url, binding, operation: 'GetTask', params: { id: asked.id } });
    const summaries = await recorded(5);
    const sizes = await Promise.all(
      summaries.map(async ({ id, title }) => [title, (await core.recorder.exchanges(id, 0, 0)).total]),
    );
    expect(sizes).toEqual([
      ['ask', 3],
      ['hello', 2],
    ]);
  });

  test('a call joins its conversation before the recorder has seen the first reply, up to a limit', async () => {
    const { url, core, recorded } = await tapped((call) =>
      call.result(call.operation === 'GetTask' ? task('working').task : task('working')),
    );
    await rawHttp(url, rpc('/rpc', 'SendMessage', messageOf('start')));
    for (let batch = 0; batch < 21; batch++) {
      await Promise.all(Array.from({ length: 50 }, () => rawHttp(url, rpc('/rpc', 'GetTask', { id: 'task-1' }))));
    }
    const summaries = await recorded(1051);
    expect(await Promise.all(summaries.map(async ({ id }) => (await core.recorder.exchanges(id, 0, 0)).total))).toEqual(
      [1000, 51],
    );
  });

  test('the diagram follows a trace through three taps', async () => {
    const core = testCore();
    const agents = await Promise.all(['A', 'B', 'C'].map(async (name) => closing(await startDelegatingAgent(name))));
    const [a, b, c] = await Promise.all(agents.map(({ url }) => tapOn(url, core)));
    agents[0]!.helpers.push(b!.url, c!.url);
    await Promise.all(['1', '2'].map((digit) => sendTo(a!.url, digit, { headers: traceparent(digit.repeat(32)) })));
    await Promise.all([a, b, c].map((tap) => tap!.recorded(2)));
    const { lanes, calls } = await recorderJobs<RelayJobs>(core.recorder, 'relay').sequence(0);
    const hops = calls
      .filter(({ traceId }) => traceId === '1'.repeat(32))
      .map(({ from, to }) => `${lanes[from]!.name} → ${lanes[to]!.name}`);
    expect(hops).toEqual(['Client → A', 'A → B', 'A → C']);
  });
});
