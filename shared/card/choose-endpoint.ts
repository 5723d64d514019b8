import { httpUrl } from '../hosts';
import { BINDING_LABELS, interfaceLabel, type Binding, type Endpoint, type Version } from '../protocol/wire';
import { UserError } from '../user-error';
import { typedCallUrl } from './address';
import type { Agent } from './agent';
import { endpointUrl } from './endpoint-url';
import { readCard } from './read-card';

export interface EndpointChoice {
  binding?: Binding;
  version?: Version;
  url?: string;
  /** '' leaves out the tenant that the card gives. */
  tenant?: string;
}

export const TOO_OLD =
  'This agent speaks A2A 0.1 (tasks/send), which A2A Lens recognises but does not speak. Move it to 0.3 or 1.0.';

/**
 * The first interface that fits (§8.3.2). A version or URL that the card does not list goes ahead at the nearest
 * interface, since people try wrong things on purpose.
 */
export function chooseEndpoint(agent: Agent, choice: EndpointChoice = {}): Endpoint {
  const { binding, version } = choice;
  const typed = choice.url?.trim() || (agent.generation ? undefined : httpUrl(agent.address)?.href);
  const url = typed === undefined ? undefined : typedCallUrl(typed).href;
  const isAtUrl = (endpoint: Endpoint): boolean => !!url && endpointUrl(url, endpoint.binding) === endpoint.url;

  const ofBinding = agent.endpoints.filter((endpoint) => !binding || endpoint.binding === binding);
  const candidates = ofBinding.some(isAtUrl) ? ofBinding.filter(isAtUrl) : ofBinding;
  const nearest = candidates.find((endpoint) => endpoint.version === version) ?? candidates[0];
  const tenant = (choice.tenant ?? nearest?.tenant) || undefined;
  if (nearest && (!url || isAtUrl(nearest))) return { ...nearest, version: version ?? nearest.version, tenant };

  const address =
    url ?? (version && agent.generation === '0.1' ? readCard(agent.card).supportedInterfaces[0]?.url : '');
  const spoken = binding ?? nearest?.binding ?? 'jsonrpc';
  const dialled = endpointUrl(address ?? '', spoken);
  if (!dialled) throw nothingFits(agent, binding);
  return {
    url: dialled,
    binding: spoken,
    version: version ?? (nearest ?? agent.endpoints[0])?.version ?? '1.0',
    tenant,
  };
}

function nothingFits(agent: Agent, binding: Binding | undefined): UserError {
  if (agent.generation === '0.1') return new UserError(TOO_OLD, 'unsupported-version');
  if (binding && agent.endpoints.length > 0) {
    const offers = new Set(agent.endpoints.map((endpoint) => interfaceLabel(endpoint)));
    return new UserError(
      `${agent.name} does not offer ${BINDING_LABELS[binding]}. Its card lists ${[...offers].join(', ')}. Give a URL to try it anyway.`,
      'no-interface',
    );
  }
  const listed = readCard(agent.card).supportedInterfaces.map(
    ({ protocolBinding, protocolVersion, url }) => `${protocolBinding} ${protocolVersion} at “${url}”`,
  );
  const offer =
    listed.length > 0 ? `lists only ${listed.join(', ')}, which cannot be called` : 'gives no address to call';
  return new UserError(`The card of ${agent.name} ${offer}. Give the URL that calls should go to.`, 'no-interface');
}
