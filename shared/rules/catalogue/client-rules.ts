import { passive, type Rules } from './rule';

export const CLIENT_RULES = {
  'client/version-header': passive('error', 'both', '§3.6.1, §14.2.1', {
    title: 'Version header does not fit',
    why: 'Agents choose how to read a request by this header, and take its absence to mean 0.3.',
    fix: 'Send A2A-Version: 1.0 with 1.0 methods, and no such header with 0.3 methods.',
  }),
  'client/undeclared-version': passive('warning', 'both', '§3.6.3, §8.3.2; 0.3§5.6.3', {
    title: 'Version not in the card',
    why: 'Each version has its own methods and routes, and an agent need serve only those that its card lists.',
    fix: "Speak a version that the card lists, or turn on the SDK's layer for the other one and list it too.",
  }),
  'client/service-parameter': passive('error', '1.0', '§9.2, §10.2, §11.2', {
    title: 'Header sent in the body',
    why: 'Agents read the version and extensions only from headers or gRPC metadata.',
    fix: 'Move it to a header.',
  }),
  'client/tenant': passive('error', '1.0', '§8.3.2', {
    title: 'Wrong tenant',
    why: 'The request may reach another agent behind the same address, or none.',
    fix: "Repeat the interface's tenant in every request.",
  }),
  'client/jsonrpc-version': passive('error', 'both', '§9.3; 0.3§6.11.1', {
    title: 'Not a JSON-RPC 2.0 request',
    why: 'Agents refuse it as an invalid request before they look at its method.',
    fix: 'Send "jsonrpc": "2.0" in every request.',
  }),
  'client/request-id': passive('warning', 'both', '§9.3; 0.3§6.11.1', {
    title: 'Unusable request id',
    why: 'Without an id the request is a notification, which gets no reply. A fraction may not come back exactly.',
    fix: 'Use a string or a whole number.',
  }),
  'client/undeclared-capability': passive('warning', '1.0', '§3.3.4', {
    title: 'Feature not in the card',
    why: 'The agent is bound to refuse what its card does not declare.',
    fix: "Check the card's capabilities first.",
  }),
  'client/webhook-not-https': passive('warning', '1.0', '§13.2', {
    title: 'Webhook is not HTTPS',
    why: "Task data and the webhook's secret would travel in the clear.",
    fix: 'Give the webhook an HTTPS address, through a tunnel if need be.',
  }),
} satisfies Rules;
