import type { CheckRequest } from '../../shared/api/conformance';
import type { Agent } from '../../shared/card/agent';
import { chooseEndpoint } from '../../shared/card/choose-endpoint';
import { NO_BYTES } from '../../shared/bytes';
import { interfaceLabel, type Endpoint } from '../../shared/protocol/wire';
import { UserError } from '../../shared/user-error';
import { requireConsent } from '../auth/access';
import { EQUIVALENCE } from './compare-bindings';
import type { Check, Probe, Target } from './probe';
import { GRID_PROBES, PROBES } from './probes';

export function chooseProbes({ scope, only }: CheckRequest): Probe[] {
  const fits = (rule: string, name: string): boolean => rule === name || rule.startsWith(name.replace(/\/?$/, '/'));
  const all = [...GRID_PROBES, ...PROBES, EQUIVALENCE];
  const unknown = only?.find((name) => !all.some(({ rule }) => fits(rule, name)));
  if (unknown !== undefined) {
    const groups = new Set(all.map(({ rule }) => rule.split('/')[0]));
    throw new UserError(
      `No probe is called “${unknown}”. Give a rule id, or one of ${[...groups].join(', ')}.`,
      'usage',
    );
  }
  if (scope === 'grid') return GRID_PROBES;
  // The comparison of bindings draws on the answers to all other probes.
  const wanted = (rule: string): boolean =>
    !only || only.some((name) => fits(rule, name) || fits(EQUIVALENCE.rule, name));
  return [...GRID_PROBES, ...PROBES.filter(({ rule }, index) => index === 0 || wanted(rule))];
}

function isSame(a: Endpoint, b: Endpoint): boolean {
  return interfaceLabel(a) === interfaceLabel(b) && a.url === b.url && a.tenant === b.tenant;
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
    const namesakes = endpoints.filter((other) => interfaceLabel(other) === interfaceLabel(endpoint));
    const number = namesakes.length > 1 ? ` (${namesakes.indexOf(endpoint) + 1})` : '';
    const declared = agent.endpoints.some((each) => isSame({ ...each, tenant: endpoint.tenant }, endpoint));
    return {
      endpoint,
      label: interfaceLabel(endpoint) + number,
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
