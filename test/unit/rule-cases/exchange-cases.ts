import { ERROR_DOMAIN, ERROR_INFO_TYPE } from '../../../shared/protocol/errors';
import type { Header } from '../../../shared/protocol/wire';
import { card10, rpcAt } from '../../support/cards';
import { chunk, status, task } from '../../support/payloads';
import type { Script } from '../../support/script';
import { at, CARD, done, hooked, JSON_TYPE, legacy, REMOTE, s, sent } from './traffic-cases';

const DECLARED = { cardPointer: '/supportedInterfaces/0/url' };
const INFO = { '@type': ERROR_INFO_TYPE, reason: 'TASK_NOT_FOUND', domain: ERROR_DOMAIN };
const CANNOT_CANCEL = { ...INFO, reason: 'TASK_NOT_CANCELABLE' };
const A2A_JSON: Header = ['content-type', 'application/a2a+json'];

function rpcError(error: object, options = {}, script = s()) {
  return script
    .call('SendMessage', options)
    .raw(JSON.stringify({ jsonrpc: '2.0', id: 1, error: { message: 'No.', ...error } }))
    .close();
}

function restError(code: number, details: object[]) {
  return s()
    .call('CancelTask', { binding: 'rest', status: code })
    .raw(JSON.stringify({ error: { code, message: 'No.', details } }))
    .close();
}

/** A request of someone else's client, as it is written. */
function written(request: object) {
  const script = s();
  const head = { source: 'call', method: 'POST', url: REMOTE, headers: [['A2A-Version', '1.0']] };
  script.add(
    'request',
    0,
    head,
    JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'GetTask', params: { id: 't' }, ...request }),
  );
  return script;
}

/** Rules on errors, requests and what a card promised: one recording with the fault, and one without. */
export const EXCHANGE_CASES: Record<string, (fault: boolean) => Script> = {
  'error/shape': (fault) => rpcError({ code: fault ? 'broken' : -32603 }),
  'error/detail-type': (fault) => rpcError({ code: -32001, data: fault ? INFO : [INFO] }),
  'error/info-missing-jsonrpc': (fault) => rpcError({ code: -32001, data: fault ? undefined : [INFO] }),
  'error/validation-detail': (fault) => rpcError({ code: -32602, message: fault ? 'Invalid params' : 'No parts' }),
  'error/info-missing': (fault) => restError(404, fault ? [] : [INFO]),
  'error/info-values': (fault) => restError(404, [{ ...INFO, ...(fault && { domain: 'tides.example' }) }]),
  'error/status-mapping': (fault) => restError(fault ? 500 : 404, [INFO]),
  'error/superseded-status': (fault) => restError(fault ? 409 : 400, [CANNOT_CANCEL]),

  'client/version-header': (fault) =>
    s()
      .call('GetTask', fault ? { headers: [] } : {})
      .result(done().task),
  'client/jsonrpc-version': (fault) => written({ jsonrpc: fault ? undefined : '2.0' }),
  'client/request-id': (fault) => written({ id: fault ? 1.5 : 'one' }),
  'client/service-parameter': (fault) =>
    written({ method: 'CancelTask', params: { id: 't', metadata: { [fault ? 'A2A-Extensions' : 'note']: 'x' } } }),
  'client/tenant': (fault) =>
    s({ ...CARD, ...rpcAt(REMOTE, { tenant: fault ? 'north' : '' }) })
      .call('SendMessage', DECLARED)
      .result(done()),
  'client/webhook-not-https': (fault) =>
    s()
      .call(
        'SendMessage',
        sent({}, { taskPushNotificationConfig: { url: `http://${fault ? 'hooks.example' : 'localhost'}/` } }),
      )
      .result(done()),
  'client/undeclared-version': (fault) => rpcError({ code: fault ? -32601 : -32603 }, { version: '0.3' }, s(CARD)),

  'card/interface-mismatch': (fault) => rpcError({ code: -32601 }, fault ? DECLARED : {}, s(CARD)),
  'card/undeclared-binding': (fault) =>
    s(CARD)
      .call('SendMessage', { binding: fault ? 'rest' : 'jsonrpc' })
      .result(done()),
  'card/empty-required-list': (fault) =>
    s()
      .call('GetExtendedAgentCard', { params: {} })
      .result(card10(fault ? { skills: [] } : {})),
  'extended-card/no-cache-headers': (fault) =>
    s()
      .call('GetExtendedAgentCard', {
        binding: 'rest',
        params: {},
        url: `${REMOTE}/extendedAgentCard`,
        responseHeaders: fault ? [A2A_JSON] : [A2A_JSON, ['cache-control', 'private']],
      })
      .result(card10()),

  'stream/buffered': (fault) => {
    const script = s();
    const stream = script.call();
    script.time += fault ? 3000 : 0;
    stream.events(task('working', { status: { state: 'TASK_STATE_WORKING', ...at(1) } }), chunk('a'));
    script.time += fault ? 0 : 3000;
    return stream.events(status('completed', undefined, at(4))).close();
  },
  'push/payload-shape': (fault) => hooked().push(fault ? done().task : done()),
  'push/payload-shape-legacy': (fault) =>
    hooked('0.3').push(fault ? done() : legacy.task('completed'), { headers: JSON_TYPE }),
};
