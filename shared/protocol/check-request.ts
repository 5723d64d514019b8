import { quoted } from '../format';
import { httpUrl, isLoopbackHost } from '../hosts';
import { isJsonObject } from '../json/json';
import type { Report } from '../rules/finding';
import type { PushConfig, SendMessageRequest } from './model';
import type { ReadRequest } from './read-request';
import { described } from './schema/value-faults';

const SERVICE_PARAMETER = /^a2a-(?:version|extensions)$/i;

/** The client's duties that one request shows. `stated` is its A2A-Version; `tenant` is the interface's, if known. */
export function checkRequest(
  request: ReadRequest,
  stated: string | undefined,
  tenant: string | undefined,
  report: Report,
): void {
  const { binding, version, params, requestId, json } = request;
  const root = binding === 'jsonrpc' ? '/params' : '';
  const isFraction =
    requestId !== undefined && typeof requestId !== 'string' && !/^-?\d+$/.test(JSON.stringify(requestId ?? null));
  if (binding === 'jsonrpc' && isJsonObject(json) && (requestId === undefined || requestId === null || isFraction)) {
    report(
      'client/request-id',
      `The request's id is ${described(requestId)}; it should be a string or a whole number.`,
      '/id',
    );
  }
  if (binding === 'jsonrpc' && isJsonObject(json) && json.jsonrpc !== '2.0') {
    report(
      'client/jsonrpc-version',
      `The request's "jsonrpc" is ${described(json.jsonrpc)}; it must be "2.0".`,
      '/jsonrpc',
    );
  }
  if (!request.operation) return;
  const fault = versionFault(request, stated);
  if (fault) report('client/version-header', fault);
  if (version !== '1.0') return;
  const metadata = isJsonObject(params.metadata) ? params.metadata : {};
  const misplaced = [...Object.keys(request.written), ...Object.keys(metadata)].find((key) =>
    SERVICE_PARAMETER.test(key),
  );
  if (misplaced)
    report(
      'client/service-parameter',
      `The request has ${misplaced} in its body, where agents do not look for it.`,
      root,
    );
  if (tenant && request.tenant !== tenant) {
    report(
      'client/tenant',
      `The interface has the tenant ${quoted(tenant)}, but the request's is ${described(request.tenant)}.`,
      root,
    );
  }
  const inline = (params as SendMessageRequest).configuration?.taskPushNotificationConfig;
  const webhook = httpUrl((inline ?? (request.operation.startsWith('Create') ? (params as PushConfig) : {})).url ?? '');
  if (webhook?.protocol === 'http:' && !isLoopbackHost(webhook.hostname)) {
    const pointer = `${root}${inline ? '/configuration/taskPushNotificationConfig' : ''}/url`;
    report('client/webhook-not-https', `The webhook at ${webhook.host} is not HTTPS.`, pointer);
  }
}

function versionFault({ version, binding, json }: ReadRequest, stated: string | undefined): string | undefined {
  if (version === '0.3') {
    const method =
      binding === 'jsonrpc' && isJsonObject(json) ? `the 0.3 method ${String(json.method)}` : 'a 0.3 route';
    return stated?.startsWith('1.') ? `The request says A2A-Version: ${stated}, but uses ${method}.` : undefined;
  }
  if (!stated) return 'The 1.0 request has no A2A-Version header, so the agent must take it for 0.3.';
  if (!/^\d+\.\d+$/.test(stated))
    return `A2A-Version is ${quoted(stated)}; it must be a major and a minor number, such as 1.0.`;
  return stated.startsWith('0.') ? `The request is written in 1.0, but says A2A-Version: ${stated}.` : undefined;
}
