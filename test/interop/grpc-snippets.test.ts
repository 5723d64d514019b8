import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { CallRequest } from '../../shared/api/calls';
import { ALL_ROUTES } from '../../shared/protocol/operations';
import { VERSIONS } from '../../shared/protocol/wire';
import { protoSource } from '../../shared/snippets/grpc-method';
import { snippetFor } from '../../shared/snippets/snippet-for';
import { AWKWARD_TEXT, previewOf, runSnippet } from '../support/run-snippet';
import { startSdkAgent, type SdkAgent } from '../support/sdk-agent';
import { CACHE, peerPython } from './install-peer';

const GRPCURL_VERSION = 'v1.9.3';
const bin = join(CACHE, `grpcurl-${GRPCURL_VERSION}`);
let agent: SdkAgent;

beforeAll(async () => {
  agent = await startSdkAgent();
  if (existsSync(join(bin, 'grpcurl'))) return;
  const grpcurl = `github.com/fullstorydev/grpcurl/cmd/grpcurl@${GRPCURL_VERSION}`;
  await promisify(execFile)('go', ['install', grpcurl], { env: { ...process.env, GOBIN: bin } });
}, 600_000);
afterAll(() => agent.close());

describe.each(VERSIONS)('a %s gRPC request', (version) => {
  test.each([
    ['grpcurl', 'SendStreamingMessage'],
    ['Python', 'SendStreamingMessage'],
    ['Python', 'SendMessage'],
  ] as const)('copied as %s gets its echo from %s', async (language, operation) => {
    const message = { messageId: crypto.randomUUID(), role: 'ROLE_USER', parts: [{ text: AWKWARD_TEXT }] };
    const request: CallRequest = { agent: agent.url, operation, params: JSON.stringify({ message }) };
    const endpoint = { url: `http://${agent.addresses.grpc}`, binding: 'grpc', version } as const;
    const text = snippetFor(language, request, previewOf(endpoint, request, [['Authorization', 'Bearer <token>']]));
    const python = await peerPython(version === '1.0' ? 'python' : 'python-0.3');

    const printed = await runSnippet(language, text, { bin, python, env: { A2A_TOKEN: 'anything' } });
    expect(printed).toContain('TASK_STATE_COMPLETED');
    expect([...printed.matchAll(/"text": (".*")/g)].map(([, literal]) => JSON.parse(literal!))).toContain(AWKWARD_TEXT);
  });
});

test('grpcurl accepts the schema that is written for every method', async () => {
  const commands = ALL_ROUTES.map(
    (match) => `grpcurl -import-path /dev/fd -proto 3 list 3<<'PROTO'\n${protoSource(match)}\nPROTO`,
  );
  const printed = await runSnippet('grpcurl', ['set -e', ...commands].join('\n'), { bin });
  expect(printed.match(/A2AService/g)).toHaveLength(ALL_ROUTES.length);
});
