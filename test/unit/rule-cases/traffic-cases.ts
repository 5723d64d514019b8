import { agentMessage, appended, artifact, chunk, IDS, status, statusOf, task } from '../../support/payloads';
import { Script } from '../../support/script';

export const CARD = {
  name: 'Watched',
  supportedInterfaces: [{ url: 'http://127.0.0.1:1/a2a', protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
  capabilities: { streaming: true, extensions: [{ uri: 'urn:units:v1' }] },
};
const TLS = { protocol: 'TLSv1.3' };
const HSTS = ['strict-transport-security', 'max-age=1'];
export const REMOTE = 'https://agent.example/a2a';

export const s = (card?: object) => new Script(card);
export const done = (more = {}) => task('completed', { artifacts: [artifact('a')], ...more });
export const sent = (message: object, configuration?: object) => ({
  params: { message: { messageId: 'asked', role: 'ROLE_USER', parts: [{ text: 'hi' }], ...message }, configuration },
});
const typed = (type: string) => ({ responseHeaders: [['content-type', type]] as [string, string][] });
export const at = (second: number) => ({ timestamp: `2026-01-01T00:00:0${second}.000Z` });
const listed = (asked: object, ...tasks: object[]) =>
  s().call('ListTasks', { params: asked }).result({ tasks, nextPageToken: '', pageSize: 50, totalSize: tasks.length });
export const legacy = {
  task: (state: string) => ({ kind: 'task', id: IDS.taskId, contextId: IDS.contextId, status: { state } }),
  status: (state: string, final: boolean) => ({ kind: 'status-update', ...IDS, status: { state }, final }),
};
const legacyStream = (...events: object[]) =>
  s()
    .call('SendStreamingMessage', { version: '0.3' })
    .events(...events)
    .close();
export const hooked = (version: '1.0' | '0.3' = '1.0') =>
  s()
    .call('SendMessage', { version, registers: 'hook', ...sent({}, { returnImmediately: true }) })
    .result(version === '1.0' ? task('working') : legacy.task('working'));
export const JSON_TYPE = [['content-type', 'application/json']];

function overTls(tls: object, headers: string[][], url = REMOTE) {
  const script = s();
  script.add('request', 0, {
    source: 'call',
    binding: 'rest',
    version: '1.0',
    operation: 'GetTask',
    method: 'GET',
    url: `${url}/tasks/task-1`,
    headers: [['a2a-version', '1.0']],
  });
  script.add('head', 0, { status: 200, headers, tls });
  return script;
}

function later(milliseconds: number, begin: (script: Script) => () => Script) {
  const script = s();
  const finish = begin(script);
  script.time += milliseconds;
  return finish();
}

export function failed(code: number, message: string, options = {}, script = s()) {
  return script
    .call('GetTask', options)
    .raw(JSON.stringify({ jsonrpc: '2.0', id: 1, error: { code, message } }))
    .close();
}

/** For each rule, one recording that is built with the fault and without it. */
export const TRAFFIC_CASES: Record<string, (fault: boolean) => Script> = {
  'transport/old-tls': (fault) => overTls({ protocol: 'TLSv1.2' }, [HSTS], fault ? REMOTE : 'https://localhost'),
  'transport/bad-certificate': (fault) => overTls({ ...TLS, problem: fault ? 'CERT_HAS_EXPIRED' : undefined }, [HSTS]),
  'transport/no-hsts': (fault) => overTls(TLS, fault ? [] : [HSTS]),
  'jsonrpc/content-type': (fault) =>
    s()
      .call('SendMessage', typed(fault ? 'text/plain' : 'Application/JSON; charset=utf-8'))
      .result(done()),
  'rest/content-type': (fault) =>
    s()
      .call('SendMessage', { binding: 'rest', ...(fault && typed('application/json')) })
      .result(done()),
  'rest/not-json': (fault) =>
    s()
      .call('SendMessage', { binding: 'rest', ...(fault && typed('text/plain')) })
      .result(done()),
  'rest/content-type-legacy': (fault) =>
    s()
      .call('GetTask', { binding: 'rest', version: '0.3', ...(fault && typed('text/plain')) })
      .result(done().task),
  'stream/content-type': (fault) =>
    s()
      .call('SendStreamingMessage', fault ? typed('text/plain') : {})
      .events(done())
      .close(),
  'auth/no-challenge': (fault) =>
    s()
      .call('GetTask', { status: 401, responseHeaders: fault ? [] : [['www-authenticate', 'Bearer']] })
      .close(),
  'auth/wrong-status': (fault) => failed(-32600, fault ? 'Unauthorized' : 'No such field', { version: '0.3' }),
  'auth/required-without-message': (fault) =>
    s().stream(task('working'), status('auth-required', fault ? undefined : 'Sign in')),

  'stream/first-event': (fault) => s().stream(...(fault ? [] : [task('working')]), chunk('a'), status('completed')),
  'subscribe/first-event': (fault) =>
    s()
      .call('SubscribeToTask')
      .events(...(fault ? [] : [task('working')]), status('completed'))
      .close(),
  'stream/event-after-message': (fault) =>
    s().stream({ message: agentMessage('a') }, ...(fault ? [{ message: agentMessage('b') }] : [])),
  'stream/message-in-task-stream': (fault) =>
    s().stream(task('working'), fault ? { message: agentMessage('a') } : chunk('a'), status('completed')),
  'stream/repeated-task': (fault) =>
    s().stream(task('working'), ...(fault ? [task('working')] : []), status('completed'), done()),
  'stream/event-after-terminal': (fault) =>
    s().stream(task('working'), status('completed'), fault ? chunk('late') : done()),
  'stream/closed-early': (fault) =>
    s().stream(task('working'), fault ? chunk('a') : status('input-required', 'Which?')),
  'stream/not-closed': (fault) =>
    later(3000, (script) => {
      const stream = script
        .call()
        .events(task('working'), status(fault ? 'completed' : 'auth-required', 'Sign in'), ...(fault ? [done()] : []));
      return () => stream.close('user');
    }),
  'stream/foreign-ids': (fault) =>
    s().stream(task('working'), chunk('a', fault ? { contextId: 'other' } : {}), status('completed')),
  'stream/out-of-order': (fault) =>
    s().stream(task('working'), status('working', undefined, at(5)), status('completed', undefined, at(fault ? 2 : 5))),
  'stream/final-missing': (fault) => legacyStream(legacy.task('working'), legacy.status('completed', !fault)),
  'stream/event-after-final': (fault) =>
    legacyStream(legacy.task('working'), legacy.status('working', fault), legacy.status('completed', true)),

  'send/returned-early': (fault) =>
    s()
      .call('SendMessage', sent({}, { returnImmediately: !fault }))
      .result(task('working')),
  'send/blocking-ignored': (fault) =>
    s()
      .call('SendMessage', { version: '0.3', ...sent({}, { returnImmediately: !fault }) })
      .result(legacy.task('working')),
  'send/context-replaced': (fault) =>
    s()
      .call('SendMessage', sent({ contextId: fault ? 'mine' : IDS.contextId }))
      .result(done()),
  'task/id-reused': (fault) =>
    s()
      .call('SendMessage', sent({}))
      .result(done())
      .call('SendMessage', sent(fault ? { messageId: 'new' } : {}))
      .result(done()),
  'task/identity-changed': (fault) =>
    s()
      .call('GetTask', { params: { id: fault ? 'other' : IDS.taskId } })
      .result(done().task),
  'task/left-terminal-state': (fault) => {
    const script = s();
    const early = fault ? undefined : script.call('GetTask');
    script.stream(done());
    return (early ?? script.call('GetTask')).result(task('working').task);
  },
  'task/state-unspecified': (fault) =>
    s()
      .call('GetTask')
      .result(task(fault ? 'unspecified' : 'working').task),
  'task/output-not-artifact': (fault) =>
    s().stream(
      task('working'),
      ...(fault ? [] : [chunk('a')]),
      status('working', 'Two '),
      status('working', 'left'),
      status('completed'),
    ),
  'task/stalled': (fault) =>
    later(12_000, (script) => {
      script
        .call()
        .events(task('working'), chunk('a', { lastChunk: fault }))
        .close('user');
      return () => script.call('GetTask').result(task('working').task);
    }),
  'history/too-long': (fault) =>
    s()
      .call('GetTask', { params: { id: IDS.taskId, historyLength: fault ? 1 : 2 } })
      .result(done({ history: [agentMessage('a'), agentMessage('b')] }).task),
  'history/zero-not-omitted': (fault) =>
    s()
      .call('GetTask', { params: { id: IDS.taskId, historyLength: 0 } })
      .result(done(fault ? { history: [] } : {}).task),
  'history/inconsistent': (fault) => {
    const [a, b, c] = ['a', 'b', 'c'].map((text) => agentMessage(text));
    return s()
      .call('GetTask')
      .result(done({ history: [a, b, c] }).task)
      .call('GetTask')
      .result(done({ history: fault ? [c, b] : [b, c] }).task);
  },

  'message/wrong-role': (fault) =>
    s()
      .call('SendMessage')
      .result({ message: agentMessage('a', fault ? { role: 'ROLE_USER' } : {}) }),
  'message/context-missing': (fault) =>
    s()
      .call('SendMessage')
      .result({ message: agentMessage('a', fault ? { contextId: undefined } : {}) }),
  'message/duplicate-id': (fault) =>
    s().stream(
      task('working'),
      ...['a', fault ? 'b' : 'a'].map((text) =>
        status('working', undefined, { message: agentMessage(text, { messageId: 'same' }) }),
      ),
      chunk('a'),
      status('completed'),
    ),

  'artifact/duplicate-id': (fault) =>
    s()
      .call('GetTask')
      .result(done({ artifacts: [artifact('a'), artifact('b', fault ? 'answer' : 'other')] }).task),
  'artifact/append-unknown': (fault) =>
    s()
      .call(fault ? 'SendStreamingMessage' : 'SubscribeToTask')
      .events(task('working'), appended('a', { lastChunk: true }), status('completed'))
      .close(),
  'artifact/chunk-after-last': (fault) =>
    s().stream(
      task('working'),
      chunk('a', { lastChunk: true }),
      chunk('b', { append: fault, lastChunk: true }),
      status('completed'),
    ),
  'artifact/unfinished': (fault) =>
    s().stream(task('working'), chunk('a'), ...(fault ? [appended('b')] : []), status('completed')),

  'list/order': (fault) =>
    listed(
      {},
      ...[2, fault ? 3 : 2].map((second) => ({ id: 't', status: statusOf('working', undefined, at(second)) })),
    ),
  'list/artifacts-present': (fault) => listed({ includeArtifacts: !fault }, done().task),
  'list/page-too-large': (fault) => listed({ pageSize: fault ? 1 : 2 }, task('working').task, task('working').task),
  'list/filter-ignored': (fault) =>
    listed({ status: fault ? 'TASK_STATE_FAILED' : 'TASK_STATE_WORKING' }, task('working').task),

  'client/undeclared-capability': (fault) => s({ ...CARD, capabilities: { streaming: !fault } }).stream(done()),
  'capability/operation-missing': (fault) => failed(-32601, 'No such method', { edited: !fault }, s(CARD)),
  'extension/not-echoed': (fault) => {
    const extension: [string, string] = ['a2a-extensions', 'urn:units:v1'];
    const responseHeaders = [...JSON_TYPE, ...(fault ? [] : [extension])] as [string, string][];
    return s(CARD)
      .call('SendMessage', { headers: [['a2a-version', '1.0'], extension], responseHeaders })
      .result(done());
  },

  'push/content-type': (fault) => hooked().push(done(), { headers: fault ? [] : JSON_TYPE }),
  'push/auth-missing': (fault) =>
    hooked().push(done(), { verdict: { [fault ? 'authorization' : 'token']: 'missing' } }),
  'push/auth-missing-legacy': (fault) =>
    hooked('0.3').push(legacy.task('completed'), {
      headers: JSON_TYPE,
      verdict: { authorization: fault ? 'missing' : 'mismatch' },
    }),
  'push/token-missing': (fault) =>
    hooked('0.3').push(legacy.task('completed'), { headers: JSON_TYPE, verdict: fault ? { token: 'missing' } : {} }),
  'push/not-delivered': (fault) =>
    (fault ? hooked() : hooked().push(done())).call('GetTask', { source: 'poll' }).result(done().task),
  'push/private-url-accepted': (fault) =>
    s()
      .call('SendMessage', {
        ...(fault && { url: REMOTE }),
        ...sent({}, { taskPushNotificationConfig: { url: 'https://127.0.0.1/hook' } }),
      })
      .result(done()),
};
