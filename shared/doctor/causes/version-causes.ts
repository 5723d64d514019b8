import { dialectOf, DIALECT_LABELS } from '../../protocol/dialects';
import { nameOnWire, statedVersion } from '../../protocol/misdirected';
import { GRPC_SERVICES, OPERATION_INFO } from '../../protocol/operations';
import { BINDING_LABELS, headerValue, interfaceLabel } from '../../protocol/wire';
import type { Causes } from '../diagnosis';
import type { Evidence } from '../evidence';
import { claimOf, otherInterface, otherVersion, resendAs, withoutStreaming } from '../remedies';

function refusalOf({ call: { binding, version, operation }, unknown, error }: Evidence): string {
  if (unknown === 'version') return `The agent refuses version ${version}.`;
  const code = error?.code ?? error?.grpcStatus ?? `HTTP ${error?.httpStatus}`;
  return `The ${version} ${nameOnWire(binding, version, operation)} is unknown (${code}).`;
}

/** The agent was reached, and speaks another version or dialect than the request. */
export const VERSION_CAUSES: Causes<Evidence> = {
  'version-header'(evidence) {
    const { error, call, exchange } = evidence;
    const stated = statedVersion(exchange.request);
    if (!error || stated === call.version) return undefined;
    const sent = headerValue(exchange.request.headers, 'a2a-version')
      ? `says ${stated}`
      : 'is missing, which means 0.3';
    return {
      title: 'A2A-Version does not fit the request',
      declared: claimOf(evidence),
      observed: `The request is written in ${call.version}, but its A2A-Version header ${sent}.`,
      advice: 'The agent goes by the header.',
      remedies: resendAs(evidence, call.version).map((remedy) => ({
        ...remedy,
        label: 'Resend with the right header',
      })),
    };
  },

  dialect({ error, call }) {
    const expected = dialectOf(call.binding, call.version);
    if (!error || !call.dialect || call.dialect === expected) return undefined;
    const wanted = DIALECT_LABELS[expected];
    return {
      title: 'The request is written in another dialect',
      declared: `${interfaceLabel(call)}, which takes ${wanted}.`,
      observed: `The request is written in ${DIALECT_LABELS[call.dialect]}, and was refused.`,
      advice: 'The dialects spell roles, parts and states differently.',
      remedies: [{ label: `Convert to ${wanted} and resend`, change: {} }],
    };
  },

  'version-not-offered'(evidence) {
    const { unknown, interfaces, nearest, call } = evidence;
    const offered = interfaces.some(
      ({ endpoint }) => endpoint.binding === call.binding && endpoint.version === call.version,
    );
    if (!unknown || !nearest || offered) return undefined;
    return {
      title: `The agent offers only ${nearest.endpoint.version}`,
      declared: claimOf(evidence),
      observed: refusalOf(evidence),
      advice: `The request was sent as ${call.version}, which the card does not list for ${BINDING_LABELS[call.binding]}.`,
      remedies: resendAs(evidence, nearest.endpoint.version),
    };
  },

  'release-candidate'(evidence) {
    const { unknown, call, nearest, error } = evidence;
    if (call.version !== '1.0' || !nearest) return undefined;
    const oldService = call.binding === 'grpc' && unknown === 'method' && call.params.message !== undefined;
    const oldMember =
      error?.name === 'InvalidParamsError' &&
      /no field named .?return_?immediately|unknown field .?return_?immediately/i.test(error.message + error.details);
    if (!oldService && !oldMember) return undefined;
    return {
      title: 'The agent may speak 0.3, or a release candidate of 1.0',
      declared: claimOf(evidence),
      observed: oldService
        ? `The service ${GRPC_SERVICES['1.0']} is unknown.`
        : 'The member returnImmediately is unknown.',
      advice: `Both have the gRPC service ${GRPC_SERVICES['0.3']} and the member "blocking". If 0.3 fails too, update the agent's SDK: A2A Lens does not speak release candidates.`,
      remedies: resendAs(evidence, '0.3'),
      look: 'grid',
    };
  },

  'version-mislabelled'(evidence) {
    const { unknown, call, nearest, card } = evidence;
    const { capability } = OPERATION_INFO[call.operation];
    const optional = call.operation === 'ListTasks' || (capability && call.operation !== 'SendStreamingMessage');
    const undeclared = nearest && capability && !card.capabilities[capability];
    if (unknown !== 'version' && (unknown !== 'method' || optional || undeclared)) return undefined;
    const other = otherVersion(evidence);
    const seen = unknown === 'version' ? 'the agent refuses it' : `a ${call.version} method is unknown`;
    return {
      title: nearest ? `Declared ${call.version}, but ${seen}` : `The agent does not speak ${call.version}`,
      declared: claimOf(evidence),
      observed: refusalOf(evidence),
      advice: `It probably speaks ${other}${nearest ? `, while an SDK's default put ${call.version} in the card` : ''}.`,
      remedies: [...resendAs(evidence, other), ...(unknown === 'method' ? withoutStreaming(evidence) : [])],
      look: 'grid',
    };
  },

  'kind-json-over-rest'(evidence) {
    const { error, call, bodyStart } = evidence;
    const legacyRest = call.binding === 'rest' && call.version === '0.3';
    const misses = /\b(?:parts|kind|ROLE_USER)\b/.test(bodyStart);
    if (!legacyRest || error?.name !== 'InvalidParamsError' || !call.params.message || !misses) return undefined;
    return {
      title: "The agent seems to expect JSON-RPC's objects",
      declared: claimOf(evidence),
      observed: 'It refused 0.3 ProtoJSON, and names what only 0.3 JSON-RPC has.',
      advice: 'The official SDKs speak ProtoJSON on HTTP+JSON: "content" for "parts", ROLE_USER, and no "kind".',
      remedies: otherInterface(evidence, 'jsonrpc'),
    };
  },
};
