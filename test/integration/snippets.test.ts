import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { CallRequest } from '../../shared/api/calls';
import type { Endpoint, Header } from '../../shared/protocol/wire';
import { snippetFor, snippetLanguagesFor } from '../../shared/snippets/snippet-for';
import { AWKWARD_TEXT, previewOf, runSnippet } from '../support/run-snippet';
import { startScriptedAgent, type ScriptedAgent } from '../support/scripted-agent';

const task = { id: 'tide-1', contextId: 'harbour', status: { state: 'TASK_STATE_COMPLETED' } };
const message = (text: string) => ({ messageId: 'm', role: 'ROLE_USER', parts: [{ text }] });
let agent: ScriptedAgent;

beforeAll(async () => {
  agent = await startScriptedAgent((call) => {
    if (call.operation !== 'SendStreamingMessage') return call.result(call.operation === 'GetTask' ? task : { task });
    call.events({ task });
    call.end();
  });
});
afterAll(() => agent.close());

const at = (binding: 'jsonrpc' | 'rest'): Endpoint => ({
  url: `${agent.url}/${binding === 'rest' ? 'rest' : 'rpc'}`,
  binding,
  version: '1.0',
});
const requestFor = (operation: CallRequest['operation'], params: object, more = {}): CallRequest => ({
  agent: agent.url,
  operation,
  params: JSON.stringify(params),
  ...more,
});

describe.each(snippetLanguagesFor('jsonrpc'))('copied as %s', (language) => {
  test('a stream request arrives intact, with its secrets from the environment', async () => {
    const env = { A2A_TOKEN: 'sign-in-secret', A2A_API_KEY: 'header-secret', A2A_PUSH_TOKEN: 'webhook-secret' };
    const params = {
      message: message(AWKWARD_TEXT),
      configuration: { taskPushNotificationConfig: { url: `${agent.url}/hook`, token: env.A2A_PUSH_TOKEN } },
    };
    const note = `it's "$(echo ran)" \\`;
    const headers: Header[] = [
      ['X-API-Key', env.A2A_API_KEY],
      ['X-Note', note],
    ];
    const request = requestFor('SendStreamingMessage', params, { headers });
    const text = snippetFor(
      language,
      request,
      previewOf(at('jsonrpc'), request, [['Authorization', 'Bearer <token>']]),
    );
    expect(text).not.toContain('-secret');

    expect(await runSnippet(language, text, { env })).toContain('tide-1');
    const received = agent.calls.at(-1)!;
    expect(received.params).toEqual(params);
    expect(received.headers).toMatchObject({
      authorization: 'Bearer sign-in-secret',
      'x-api-key': 'header-secret',
      'x-note': note,
      'a2a-version': '1.0',
    });
  });

  test('a GET keeps its escaped id, its query and a key in the URL', async () => {
    const params = { id: "a/b's [1]", historyLength: 2 };
    const request = requestFor('GetTask', params, {
      url: at('rest').url,
      auth: { type: 'apiKey', in: 'query', name: 'key', value: 'query-secret' },
    });
    const text = snippetFor(language, request, previewOf(at('rest'), request));
    expect(text).not.toContain('-secret');

    await runSnippet(language, text, { env: { A2A_KEY: 'query-secret' } });
    expect(agent.calls.at(-1)).toMatchObject({ operation: 'GetTask', params });
    expect(agent.calls.at(-1)!.response.req.url).toContain('key=query-secret');
  });
});

test('curl takes a body that is too long for an argument, and stops when a variable is not set', async () => {
  const params = { message: message(AWKWARD_TEXT.repeat(4000)) };
  const request = requestFor('SendMessage', params, { headers: [['Cookie', 'sid=cookie-secret']] });
  const text = snippetFor('curl', request, previewOf(at('rest'), request));
  await runSnippet('curl', text, { env: { A2A_SID: 'cookie-secret' } });
  expect(agent.calls.at(-1)).toMatchObject({ params, headers: { cookie: 'sid=cookie-secret' } });
  await expect(runSnippet('curl', text)).rejects.toThrow('A2A_SID');
});

test('a language that cannot make the request says so', () => {
  const request = requestFor('GetTask', { id: 't' });
  const preview = previewOf(at('rest'), request);
  expect(() => snippetFor('grpcurl', request, preview)).toThrow('cannot be copied as grpcurl');
  expect(() => snippetFor('a2a-lens', { ...request, wire: preview.wire }, preview)).toThrow('hand-edited');
});
