import { createReplyReader, type ReplyContext } from '../../../shared/protocol/read-reply';
import type { Report } from '../../../shared/rules/finding';

export function collect() {
  const found: { rule: string; message: string; pointer?: string }[] = [];
  const report: Report = (rule, message, pointer) => void found.push({ rule, message, pointer });
  return { found, report, rules: () => found.map(({ rule }) => rule) };
}

export function open(call: Partial<ReplyContext>) {
  const findings = collect();
  const context = {
    binding: 'rest',
    version: '1.0',
    operation: 'SendStreamingMessage',
    requestId: 1,
    ...call,
  } as const;
  return { ...findings, reader: createReplyReader(context, findings.report) };
}

export function read(body: unknown, call: Partial<ReplyContext> = {}) {
  const { reader, ...findings } = open(call);
  const reply = reader.read(typeof body === 'string' || body instanceof Uint8Array ? body : JSON.stringify(body));
  return { reply, ...findings };
}

export const RPC = { binding: 'jsonrpc' } as const;
export const OLD_RPC = { binding: 'jsonrpc', version: '0.3' } as const;
export const OLD_REST = { version: '0.3' } as const;
export const ids = { taskId: 'tide-1', contextId: 'harbour' };
export const rpc = (result: unknown, more = {}) => ({ jsonrpc: '2.0', id: 1, result, ...more });
export const task = (more = {}) => ({
  id: 'tide-1',
  contextId: 'harbour',
  status: { state: 'TASK_STATE_WORKING' },
  ...more,
});
export const oldTask = (more = {}) => task({ kind: 'task', status: { state: 'working' }, ...more });
export const status = (members: object, more = {}) => ({
  statusUpdate: { ...ids, status: { state: 'TASK_STATE_WORKING', ...members }, ...more },
});
export const chunk = (...parts: unknown[]) => ({
  artifactUpdate: { ...ids, artifact: { artifactId: 'table', parts } },
});
const message = (more = {}) => ({ messageId: 'm', role: 'ROLE_AGENT', parts: [{ text: 'ebb' }], ...more });
const page = { tasks: [], nextPageToken: '', pageSize: 50, totalSize: 0 };
const nested = (levels: number) => JSON.parse('['.repeat(levels) + ']'.repeat(levels));
const PNG = Buffer.from(Array.from({ length: 90 }, (_, index) => index * 37)).toString('base64');
const png = (fileWithBytes: string) => chunk({ file: { fileWithBytes, mimeType: 'image/png' } });
const accepting = (...acceptedOutputModes: string[]) => ({ params: { configuration: { acceptedOutputModes } } });
const withFile = { ...OLD_REST, params: { message: message({ parts: [{ raw: 'AAEC' }] }) } };
const kept = (fileWithBytes: string) => ({
  task: task({ history: [message({ parts: undefined, content: [{ file: { fileWithBytes } }] })] }),
});
export const hook = { taskId: 'tide-1', url: 'https://hooks.test' };

// Each row: the rule, its pointer, a reply that breaks it, a close one that does not, and the call.
export const REPLY_CASES: [string, string | undefined, unknown, unknown, Partial<ReplyContext>?][] = [
  [
    'data/invalid-encoding',
    '',
    '<!DOCTYPE html><title>Sign in</title>',
    { task: task() },
    { operation: 'SendMessage' },
  ],
  ['data/invalid-encoding', '', `\uFEFF${JSON.stringify(status({}))}`, status({})],
  [
    'data/invalid-encoding',
    '',
    Buffer.from(JSON.stringify(chunk({ text: 'é' })), 'latin1'),
    Buffer.from(JSON.stringify(chunk({ text: 'é' }))),
  ],
  ['data/too-deep', '', chunk({ data: nested(300) }), chunk({ data: nested(200) })],
  ['data/required-field', '/task/status', { task: task({ status: null }) }, { task: task({ contextId: null }) }],
  ['data/required-field', '/task/id', { task: task({ id: '' }) }, { task: task({ contextId: '' }) }],
  ['data/required-field', '/result/contextId', rpc(oldTask({ contextId: undefined })), rpc(oldTask()), OLD_RPC],
  [
    'data/required-field',
    '/message/id',
    { message: message({ messageId: undefined, id: 'm' }) },
    { message: message() },
  ],
  [
    'data/wrong-type',
    '/task/metadata',
    { task: task({ metadata: [] }) },
    { task: task({ metadata: { snake_case: [] } }) },
  ],
  [
    'data/wrong-type',
    '/artifactUpdate/artifact/parts/1',
    chunk({ text: '' }, 'flood'),
    chunk({ text: '' }, { data: null }),
  ],
  ['data/wrong-type', '', { task: task() }, task(), { operation: 'GetTask' }],
  ['data/wrong-type', '/pageSize', { ...page, pageSize: 1.5 }, { ...page, pageSize: '50' }, { operation: 'ListTasks' }],
  [
    'data/not-camel-case',
    '/statusUpdate/task_id',
    { statusUpdate: { task_id: 't', context_id: 'c', status: task().status } },
    status({}),
  ],
  [
    'data/bad-enum',
    '/statusUpdate/status/state',
    status({ state: 'completed' }),
    status({ state: 'TASK_STATE_COMPLETED' }),
  ],
  ['data/bad-enum', '/statusUpdate/status/state', status({ state: 3 }), status({ state: 'TASK_STATE_UNSPECIFIED' })],
  [
    'data/bad-enum',
    '/statusUpdate/status/state',
    status({ state: 'TASK_STATE_CANCELED' }),
    status({ state: 'TASK_STATE_CANCELLED' }),
    OLD_REST,
  ],
  [
    'data/timestamp-format',
    '/statusUpdate/status/timestamp',
    status({ timestamp: '2026-05-01T08:00:00' }),
    status({ timestamp: '2026-05-01T08:00:00Z' }),
  ],
  [
    'data/timestamp-format',
    '/statusUpdate/status/timestamp',
    status({ timestamp: '2026-05-01T08:00:00+00:00' }),
    status({ timestamp: '2026-05-01T08:00:00.123456Z' }),
  ],
  [
    'data/timestamp-format',
    '/result/status/timestamp',
    ...(['1 May', '2026-05-01T08:00:00.123456'].map((timestamp) =>
      rpc(oldTask({ status: { state: 'working', timestamp } })),
    ) as [unknown, unknown]),
    OLD_RPC,
  ],
  [
    'data/kind-missing',
    '/result/history/0/parts/0/kind',
    rpc(oldTask({ kind: undefined, history: [message({ role: 'user' })] })),
    rpc(oldTask()),
    OLD_RPC,
  ],
  [
    'data/legacy-member',
    '/statusUpdate/kind',
    status({}, { kind: 'status-update', final: false }),
    status({}, { metadata: { kind: 'x' } }),
  ],
  ['data/unknown-field', '/task/createdAt', { task: task({ createdAt: 'noon' }) }, { task: task(), message: null }],
  [
    'part/content-count',
    '/artifactUpdate/artifact/parts/0',
    chunk({ text: 'a', url: 'b' }),
    chunk({ text: 'a', url: null }),
  ],
  ['part/content-count', '/artifactUpdate/artifact/parts/0', chunk({ mediaType: 'text/plain' }), chunk({ raw: '' })],
  [
    'part/bad-base64',
    '/artifactUpdate/artifact/parts/0/raw',
    chunk({ raw: 'data:image/png;base64,AAAA' }),
    chunk({ raw: '-_8' }),
  ],
  [
    'part/bad-base64',
    '/artifactUpdate/artifact/parts/0/raw',
    chunk({ raw: 'AA==AAAA' }),
    chunk({ raw: 'AAAA\nAA==\n' }),
  ],
  ['part/double-base64', '/artifactUpdate/artifact/parts/0', png(btoa(PNG)), png(PNG), OLD_REST],
  ['part/file-bytes-lost', '/task/history/0/content/0', kept(''), kept('AAEC'), withFile],
  [
    'part/file-bytes-lost',
    undefined,
    { code: -32602, message: 'bad base64' },
    { code: -32602, message: 'bad role' },
    withFile,
  ],
  ['part/empty-list', '/artifactUpdate/artifact/parts', chunk(), { task: task({ artifacts: [] }) }],
  [
    'part/unaccepted-output',
    '/artifactUpdate/artifact/parts/0',
    chunk({ url: 'u', mediaType: 'image/png' }),
    chunk({ text: '', mediaType: 'Text/CSV; header=present' }),
    accepting('text/*'),
  ],
  [
    'data/null-member',
    '/result/history',
    rpc(oldTask({ history: null, metadata: null })),
    rpc(oldTask({ metadata: { note: null } })),
    OLD_RPC,
  ],
  ['data/wrong-type', '/result', rpc({}), rpc(null), { ...OLD_RPC, operation: 'DeleteTaskPushNotificationConfig' }],
  [
    'data/wrong-type',
    '/result/0',
    rpc(['hook']),
    rpc([]),
    { ...OLD_RPC, operation: 'ListTaskPushNotificationConfigs' },
  ],
  ['jsonrpc/bad-envelope', '', rpc(undefined, { error: null }), rpc(status({})), RPC],
  ['jsonrpc/bad-envelope', '/jsonrpc', rpc(status({}), { jsonrpc: 2 }), rpc(status({})), RPC],
  ['jsonrpc/bad-envelope', '', rpc(undefined), rpc(null), { ...RPC, operation: 'DeleteTaskPushNotificationConfig' }],
  ['jsonrpc/bad-envelope', '', { task: task() }, rpc({ task: task() }), { ...RPC, operation: 'SendMessage' }],
  [
    'jsonrpc/id-mismatch',
    '/id',
    rpc(status({}), { id: '1' }),
    { jsonrpc: '2.0', id: null, error: { code: -32700, message: 'bad' } },
    RPC,
  ],
  ['send/result-shape', '', task(), { message: message() }, { operation: 'SendMessage' }],
  ['send/result-shape', '', status({}), { task: task() }, { operation: 'SendMessage' }],
  ['cancel/result-shape', '', { ok: true }, task(), { operation: 'CancelTask' }],
  ['stream/bad-event', '', '{"task": {"id"', { task: task() }],
  ['stream/bad-event', '', { task: task(), message: message() }, { message: message() }],
  ['stream/bad-event', '', { taskStatusUpdate: status({}).statusUpdate }, status({})],
  ['stream/bad-event', '', status({}), rpc(status({})), RPC],
  [
    'version/wrong-dialect',
    '/result',
    rpc(oldTask({ history: [message({ kind: 'message', role: 'user', parts: [{ kind: 'text', text: '' }] })] })),
    rpc({ task: task() }),
    RPC,
  ],
  ['version/wrong-dialect', '/result', rpc({ task: task({ history: [message()] }) }), rpc(oldTask()), OLD_RPC],
  [
    'version/wrong-dialect',
    '',
    { message: message() },
    { msg: { message_id: 'm', role: 'ROLE_AGENT', content: [{ text: '' }] } },
    OLD_REST,
  ],
  ['list/response-field', '/nextPageToken', { tasks: [task()], pageSize: 1 }, page, { operation: 'ListTasks' }],
  ['push/create-result', '', hook, { ...hook, id: 'h' }, { operation: 'CreateTaskPushNotificationConfig' }],
  ['error/success-status', '', { code: -32001, message: 'gone' }, task(), { ...OLD_REST, operation: 'GetTask' }],
];
