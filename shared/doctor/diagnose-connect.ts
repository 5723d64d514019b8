import { parseAddress } from '../card/address';
import { REST_OPERATION } from '../card/endpoint-warning';
import { isLoopbackHost, isPrivateHost } from '../hosts';
import { UserError } from '../user-error';
import { certificateDiagnosis, mutualTlsGuess } from './causes/certificate-diagnosis';
import { firstCause, type Causes, type Diagnosis, type Remedy } from './diagnosis';
import { isCleartextPort, mayWantTls, withOtherScheme } from './symptoms';

/** Why no card came from an address. */
interface Miss {
  url: URL;
  /** The name of a failure below HTTP. */
  name: string;
  message: string;
  status?: number;
}

function connectTo(address: string, label: string): Remedy {
  return { label, change: { agent: address.replace(/\/$/, '') } };
}

function withoutCard({ href }: URL, binding: 'grpc' | 'jsonrpc', label: string): Remedy {
  return { label, change: { binding, url: href } };
}

const CAUSES: Causes<Miss> = {
  certificate: ({ message }) => certificateDiagnosis(message),

  credentials({ status }) {
    if (status !== 401 && status !== 403) return undefined;
    const observed = `The request for it was answered with HTTP ${status}.`;
    const signIn = ['--bearer-env', 'A2A_TOKEN'];
    return { title: 'The card itself is protected', observed, advice: '', remedies: [], signIn };
  },

  'no-tls-there'(miss) {
    const { url } = miss;
    if (!isCleartextPort(miss)) return undefined;
    const remedy = connectTo(withOtherScheme(url), 'Connect without TLS');
    return {
      title: 'This port has no TLS',
      observed: `${url.host} answered the TLS handshake in the clear.`,
      advice: 'Agents usually leave TLS to a proxy in front of them.',
      remedies: [{ ...remedy, exposesCredentials: !isLoopbackHost(url.hostname) }],
    };
  },

  'tls-or-other-protocol'({ url, name, message }) {
    const tls = url.protocol === 'http:' ? [connectTo(withOtherScheme(url), 'Connect with TLS')] : [];
    const grpc = withoutCard(new URL(url.origin), 'grpc', 'Call it as gRPC');
    if (name === 'NotHttpError' || /no application protocol/.test(message)) {
      const observed = `${url.host} answered, but not in HTTP/1.1.`;
      const advice = "A card is served over HTTP, usually on another of the agent's ports.";
      return { title: 'This may be a gRPC port', observed, advice, remedies: [grpc, ...tls] };
    }
    if (!tls[0] || (name !== 'ConnectionLostError' && !mayWantTls(message))) return undefined;
    return {
      title: 'This port may need TLS',
      observed: `${url.host} accepted the connection, but not a request in the clear.`,
      advice: name ? "So does a container's published port while the agent inside listens only on loopback." : '',
      remedies: name ? [...tls, grpc] : tls,
    };
  },

  'mutual-tls': ({ message }) => mutualTlsGuess(message),

  'inner-name'({ url, name }) {
    if (name !== 'DnsError' || !isPrivateHost(url.hostname) || !url.port) return undefined;
    const local = Object.assign(new URL(url), { hostname: 'localhost' });
    return {
      title: 'This looks like the name of a container or service',
      observed: `${url.hostname} is not known on this machine.`,
      advice: 'Such a name works only inside its own network. Publish or forward the port.',
      remedies: [connectTo(local.href, `Connect to ${local.host}`)],
    };
  },

  'default-port'({ url, name }) {
    if (name !== 'ConnectionRefusedError' || url.port || !isPrivateHost(url.hostname)) return undefined;
    return {
      title: 'The address has no port',
      observed: `Nothing listens on port ${url.protocol === 'https:' ? 443 : 80}, which ${url.protocol}// implies.`,
      advice: `Add the port that the agent prints when it starts, as in ${url.hostname}:9999.`,
      remedies: [],
    };
  },

  'path-without-card'({ url, status }) {
    if (status === undefined || status >= 500 || url.pathname === '/') return undefined;
    const base = url.pathname.replace(REST_OPERATION, '');
    const parent = base === url.pathname ? base.replace(/(?:\/\.well-known)?\/[^/]*$/, '') : base;
    const places = [...new Set([parent, ''])];
    const isEndpoint = base === url.pathname && !base.endsWith('.json');
    return {
      title: 'The card may lie higher up',
      observed: `There is none under ${url.pathname}.`,
      advice: 'Give the base URL of the agent, rather than the address that calls go to.',
      remedies: [
        ...places.map((path) => connectTo(url.origin + path + url.search, `Connect to ${url.host}${path}`)),
        ...(isEndpoint ? [withoutCard(url, 'jsonrpc', 'Call it without a card')] : []),
      ],
    };
  },
};

/** The likely cause of a Connect that failed, from its error alone. `input` is what the user typed. */
export function diagnoseConnect(input: string, error: unknown): Diagnosis | undefined {
  if (!(error instanceof UserError) || !['transport', 'no-card', 'unauthorized'].includes(error.code)) return undefined;
  const url = urlOf(input);
  const { name = '', status } = error.details ?? {};
  return url && firstCause(CAUSES, { url, name, message: error.message, status: status ? Number(status) : undefined });
}

/** A command may have been given a file or a folder, or no address at all. */
function urlOf(input: string): URL | undefined {
  try {
    const address = parseAddress(input);
    return address.kind === 'url' ? new URL(address.url) : undefined;
  } catch {
    return undefined;
  }
}
