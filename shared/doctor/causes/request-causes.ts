import { nextStep, refusalOf } from '../../auth/next-step';
import { describeScheme } from '../../card/describe-security';
import { excerpt } from '../../format';
import { isBase64Text } from '../../protocol/check-parts';
import { dialectOf } from '../../protocol/dialects';
import { extensionsIn } from '../../protocol/extensions-in';
import type { SendMessageRequest } from '../../protocol/model';
import { essenceOf, headerValue } from '../../protocol/wire';
import type { Causes } from '../diagnosis';
import type { Evidence } from '../evidence';
import { claimOf, otherInterface, withoutStreaming } from '../remedies';
import { certificateDiagnosis } from './certificate-diagnosis';

const EXTENSION_URI = /\b(?:https?:\/\/|urn:)[^\s"',\]]*[^\s"',.\]]/g;

function signInOptions({ card }: Evidence): string[] {
  const [scheme] = Object.values(card.securitySchemes ?? {});
  if (scheme?.apiKeySecurityScheme) return ['--api-key-env', 'A2A_API_KEY'];
  const basic = scheme?.httpAuthSecurityScheme?.scheme.toLowerCase() === 'basic';
  return basic ? ['--user', 'NAME', '--password-env', 'A2A_PASSWORD'] : ['--bearer-env', 'A2A_TOKEN'];
}

/** The request lacks something that the agent needs. */
export const REQUEST_CAUSES: Causes<Evidence> = {
  certificate: ({ failure }) => certificateDiagnosis(failure?.message ?? ''),

  credentials(evidence) {
    const { error, exchange, card } = evidence;
    const refusal = refusalOf(error);
    if (!refusal) return undefined;
    const step = nextStep(refusal, exchange.request, [
      ...(exchange.response?.headers ?? []),
      ...(exchange.trailers ?? []),
    ]);
    const schemes = Object.values(card.securitySchemes ?? {}).map(describeScheme);
    return {
      title: step.title,
      declared: excerpt(schemes.join('; ')) || 'No security scheme.',
      observed: step.advice,
      advice: schemes[0] ? '' : 'A gateway may guard the agent without its card saying so.',
      remedies: [],
      signIn: signInOptions(evidence),
      scopes: step.scopes,
    };
  },

  extension({ error, exchange, card }) {
    if (error?.name !== 'ExtensionSupportRequiredError') return undefined;
    const listed = card.capabilities.extensions ?? [];
    const required = listed.filter((extension) => extension.required).map(({ uri }) => uri);
    const sent = extensionsIn(exchange.request.headers);
    const unsent = (uris: string[]): string[] => [...new Set(uris)].filter((uri) => !sent.includes(uri));
    const named = unsent([...required, ...(error.message.match(EXTENSION_URI) ?? [])]);
    const extensions = (named[0] ? named : unsent(listed.map(({ uri }) => uri))).slice(0, 10);
    const change = { extensions, withoutHeaders: ['a2a-extensions', 'x-a2a-extensions'] };
    return {
      title: 'The agent requires an extension',
      declared: required[0] ? `Required: ${excerpt(required.join(', '))}` : 'No required extension.',
      observed: `The request asked for ${excerpt(sent.join(', ')) || 'none'}, and was refused.`,
      advice: unsent(required)[0]
        ? 'A header of your own replaced the list that the card requires.'
        : `The card should mark ${excerpt(extensions.join(', ')) || 'that extension'} as required.`,
      remedies: extensions[0] ? [{ label: 'Ask for it and resend', change }] : [],
    };
  },

  tenant(evidence) {
    const { error, call, nearest, exchange, unknown } = evidence;
    if (!error || call.version !== '1.0' || exchange.task) return undefined;
    const [wanted = '', sent = ''] = [nearest?.endpoint.tenant, call.tenant];
    const blamed = /tenant/i.test(error.message + (error.details ?? ''));
    const unrouted = unknown === 'address' && call.binding === 'rest' && sent !== '';
    const differs = nearest !== undefined && wanted !== sent;
    if (!differs && !blamed && !unrouted) return undefined;
    const comparison = {
      declared: wanted ? `The tenant "${excerpt(wanted)}"` : 'No tenant.',
      observed: `The request named ${sent ? `the tenant "${excerpt(sent)}"` : 'no tenant'}, and was refused.`,
    };
    if (differs) {
      const label = wanted ? "Use the card's tenant" : 'Resend without a tenant';
      const advice = "Every request must repeat the interface's tenant exactly.";
      return {
        title: "The tenant is not the card's",
        ...comparison,
        advice,
        remedies: [{ label, change: { tenant: wanted } }],
      };
    }
    return {
      title: sent ? "The agent does not know the card's tenant" : 'The agent wants a tenant',
      ...comparison,
      advice: unrouted
        ? 'On HTTP+JSON the tenant is the first segment of the path, which some servers do not route.'
        : 'The card should give the tenant that the agent expects. Until then, set it for the request.',
      remedies: sent ? [{ label: 'Resend without a tenant', change: { tenant: '' } }] : [],
    };
  },

  'file-bytes'(evidence) {
    const { call, error } = evidence;
    if (dialectOf(call.binding, call.version) !== '0.3-protojson') return undefined;
    const files = (call.params as SendMessageRequest).message?.parts?.flatMap(({ raw }) => raw || []) ?? [];
    const lost = evidence.finding('part/file-bytes-lost');
    const opaque = ['InternalError', 'GrpcError'].includes(error?.name ?? '') && !files.every(isBase64Text);
    if (!lost && !opaque) return undefined;
    return {
      title: 'The agent may expect files as base64 text',
      declared: `${claimOf(evidence)}, whose bytes field takes a file as it is.`,
      observed: lost?.message ?? `A message with a file was answered with ${error!.name}.`,
      advice: 'The Python and Go SDKs decode that field once more in 0.3.',
      remedies: [
        { label: 'Resend as they expect', change: { base64FileBytes: true } },
        ...otherInterface(evidence, 'jsonrpc'),
      ],
    };
  },

  'media-type'({ error, call, exchange }) {
    const sent = essenceOf(headerValue(exchange.request.headers, 'content-type'));
    // With this name, it is a part's type that was refused.
    const aboutPart = error?.name === 'ContentTypeNotSupportedError' && !/content-type|json/i.test(error.message);
    if (error?.httpStatus !== 415 || aboutPart || call.binding !== 'rest' || call.version !== '1.0') return undefined;
    const restMediaType = sent === 'application/json' ? 'application/a2a+json' : 'application/json';
    return {
      title: 'The agent wants the other JSON media type',
      observed: `A request sent as ${sent || 'no type'} was answered with HTTP 415.`,
      advice: '1.0.0 asked for application/json, and 1.0.1 prefers application/a2a+json. An agent should take both.',
      remedies: [{ label: `Resend as ${restMediaType}`, change: { restMediaType, withoutHeaders: ['content-type'] } }],
    };
  },

  streaming(evidence) {
    const { error, call, card, unknown, nearest } = evidence;
    if (call.operation !== 'SendStreamingMessage' || !error || evidence.exchange.task) return undefined;
    const undeclared = nearest !== undefined && !card.capabilities.streaming;
    const refused = /stream/i.test(error.message) && (undeclared || error.name === 'UnsupportedOperationError');
    if (!refused && !(undeclared && (error.name === 'UnsupportedOperationError' || unknown === 'method')))
      return undefined;
    return {
      title: 'The agent does not stream',
      declared: `capabilities.streaming is ${card.capabilities.streaming ? 'true' : 'not set'}.`,
      observed: `The streaming call was answered with ${error.name}.`,
      advice: undeclared ? '' : 'The card should not declare streaming.',
      remedies: withoutStreaming(evidence),
    };
  },
};
