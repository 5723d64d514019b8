import { endpointUrl } from '../card/endpoint-url';
import { excerpt } from '../format';
import { isLoopbackHost } from '../hosts';
import { supports } from '../protocol/operations';
import { BINDING_LABELS, interfaceLabel, type Binding, type Version } from '../protocol/wire';
import type { Remedy } from './diagnosis';
import type { Evidence } from './evidence';

/** The interface that was called, and who chose its address. */
export function claimOf({ nearest, fromCard, call, target }: Evidence): string {
  if (!nearest) return `Nothing for ${BINDING_LABELS[call.binding]}; ${target.href} is your own choice.`;
  const { endpoint, written, pointer } = nearest;
  const claim = `${interfaceLabel(endpoint)} at ${excerpt(written || endpoint.url)}`;
  return `${claim} (${pointer})${fromCard ? '' : `, but you chose ${target.href}`}`;
}

/** The same call at another address, which can be saved in place of the card's. */
export function retryAt({ nearest, call, target }: Evidence, address: string, label?: string): Remedy {
  const url = endpointUrl(address, call.binding)!;
  const { host, hostname, pathname, protocol } = new URL(url);
  return {
    label: label ?? `Retry at ${excerpt(host === target.host ? pathname : host, 40)}`,
    change: { url },
    overrides: nearest?.written,
    exposesCredentials: target.protocol === 'https:' && protocol === 'http:' && !isLoopbackHost(hostname),
  };
}

export function resendAs({ call }: Evidence, version: Version): Remedy[] {
  if (!supports({ version }, call.operation)) return [];
  const change = { binding: call.binding, version, withoutHeaders: ['a2a-version'] };
  return [{ label: `Resend as ${version}`, change }];
}

export function otherVersion({ call }: Evidence): Version {
  return call.version === '1.0' ? '0.3' : '1.0';
}

/** Another binding at an address that has been called already. */
export function resendOver({ call }: Evidence, binding: Binding, url: string, version = call.version): Remedy {
  return { label: `Resend over ${BINDING_LABELS[binding]}`, change: { binding, version, url } };
}

/** The first interface of another binding that the card lists. */
export function otherInterface({ interfaces, call }: Evidence, wanted?: Binding): Remedy[] {
  const other = interfaces.find(
    ({ endpoint }) =>
      (wanted ? endpoint.binding === wanted : endpoint.binding !== call.binding) && supports(endpoint, call.operation),
  );
  if (!other) return [];
  const { binding, version } = other.endpoint;
  return [{ label: `Use the card's ${BINDING_LABELS[binding]}`, change: { binding, version, url: '' } }];
}

export function withoutStreaming({ call }: Evidence): Remedy[] {
  return call.operation === 'SendStreamingMessage'
    ? [{ label: 'Send without streaming', change: { mode: 'wait' } }]
    : [];
}

export function byPolling({ call }: Evidence): Remedy[] {
  return call.params.message ? [{ label: 'Send again and poll', change: { mode: 'poll' } }] : [];
}
