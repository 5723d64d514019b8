import type { CheckRequest } from '../../shared/api/conformance';
import type { Agent } from '../../shared/card/agent';
import { chooseEndpoint } from '../../shared/card/choose-endpoint';
import { interfaceName } from '../../shared/conformance/check-report';
import { NO_BYTES } from '../../shared/bytes';
import type { Endpoint } from '../../shared/protocol/wire';
import { requireConsent } from '../auth/access';
import type { Check, Target } from './probe';

function isSame(a: Endpoint, b: Endpoint): boolean {
  return interfaceName(a) === interfaceName(b) && a.url === b.url && a.tenant === b.tenant;
}

/** Each interface of the card that the request leaves in, once. One that the card lacks is tried as `send` would. */
export function chooseTargets(agent: Agent, request: CheckRequest): Target[] {
  const { binding, version, url, tenant } = request;
  const listed = agent.endpoints
    .filter((each) => (binding ?? each.binding) === each.binding && (version ?? each.version) === each.version)
    .map((each) => (tenant === undefined ? each : { ...each, tenant: tenant || undefined }));
  const chosen = url || listed.length === 0 ? [chooseEndpoint(agent, request)] : listed;
  const endpoints = chosen.filter((each, index) => chosen.findIndex((other) => isSame(each, other)) === index);
  return endpoints.map((endpoint) => {
    const namesakes = endpoints.filter((other) => interfaceName(other) === interfaceName(endpoint));
    const number = namesakes.length > 1 ? ` (${namesakes.indexOf(endpoint) + 1})` : '';
    const declared = agent.endpoints.some((each) => isSame({ ...each, tenant: endpoint.tenant }, endpoint));
    return {
      endpoint,
      label: interfaceName(endpoint) + number,
      cell: { binding: endpoint.binding, version: endpoint.version, url: endpoint.url, declared },
      observations: new Map(),
    };
  });
}

/**
 * Probes name their URL outright, which a call takes as the user's own choice. So consent for the addresses that came
 * from the card is settled here, before anything is sent.
 */
export async function requireConsentFor({ core, agent, request, stopped }: Check, targets: Target[]): Promise<void> {
  const { headers = [], otherIdentity } = request;
  for (const { url } of request.url ? [] : targets.map(({ endpoint }) => endpoint)) {
    if (otherIdentity) requireConsent(agent.address, url, await core.access.allowedOrigins(agent.address));
    const unsent = { method: 'POST', url, headers, body: NO_BYTES };
    await core.access.prepare({ agent: agent.address, request: unsent, customHeaders: headers, signal: stopped });
  }
}
