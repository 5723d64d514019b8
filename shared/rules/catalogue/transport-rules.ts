import { active, passive, type Rules } from './rule';

export const TRANSPORT_RULES = {
  'transport/no-tls': passive('error', 'both', '§7.1, §10.1; 0.3§4.1', {
    title: 'No TLS',
    why: 'Messages and credentials can be read and changed on the way, and careful clients refuse to connect.',
    fix: 'Serve the agent over HTTPS, or gRPC over TLS, and put that address in the card.',
    lower: 'A warning on a private network, since TLS is demanded only in production.',
  }),
  'transport/old-tls': passive('warning', 'both', '§7.1, §13.4; 0.3§4.1', {
    title: 'TLS older than 1.3',
    why: 'Clients that insist on TLS 1.3 cannot connect.',
    fix: 'Turn on TLS 1.3 in the server or in the proxy in front of it.',
  }),
  'transport/bad-certificate': passive('warning', 'both', '§7.2; 0.3§4.2', {
    title: 'Certificate not trusted',
    why: 'Any client that checks certificates will refuse the connection.',
    fix: 'Serve an unexpired certificate for this host name, with its whole chain.',
  }),
  'transport/no-hsts': passive('info', '1.0', '§13.4', {
    title: 'No HSTS header',
    why: 'A browser that follows an http:// link to this host can be intercepted.',
    fix: 'Add Strict-Transport-Security to HTTPS replies.',
  }),
  'card/interface-mismatch': passive('error', 'both', '§8.3.1; 0.3§5.6.2', {
    title: 'Interface is not as declared',
    why: 'Clients take the address, binding and version from the card, so each of them fails in the same way.',
    fix: 'Make the card say what is really served at this address. Check SDK defaults, and what a gateway rewrites.',
  }),
  'jsonrpc/bad-envelope': passive('error', 'both', '§9.1; 0.3§6.11.2', {
    title: 'Not a JSON-RPC response',
    why: 'JSON-RPC clients reject the reply before they look at what is in it.',
    fix: 'Answer with "jsonrpc": "2.0", the request\'s id, and either "result" or "error".',
  }),
  'jsonrpc/id-mismatch': passive('error', 'both', '§9.1; 0.3§6.11.2', {
    title: 'Response id differs',
    why: 'Clients match replies to requests by id, and drop or reject one that does not match.',
    fix: "Copy the request's id, with its type, into the response and into every event of a stream.",
  }),
  'jsonrpc/content-type': passive('error', 'both', '§9.1; 0.3§3.2.1', {
    title: 'Wrong Content-Type',
    why: 'Strict clients and gateways will not parse a body that is not labelled as JSON.',
    fix: 'Send Content-Type: application/json.',
  }),
  'jsonrpc/standard-code': active('error', 'both', '§9.5; 0.3§8.1', {
    title: 'Wrong standard error code',
    why: 'Clients use the code to tell a bad request from a broken server, and to decide whether to retry.',
    fix: 'Use -32700 for bad JSON, -32600 for a bad envelope, -32601 for an unknown method and -32602 for bad parameters.',
  }),
  'rest/content-type': passive('info', '1.0', '§11.1', {
    title: 'Not application/a2a+json',
    why: "1.0.1 prefers this media type. Today's clients take application/json too, which 1.0.0 asked for.",
    fix: 'Send Content-Type: application/a2a+json.',
  }),
  'rest/not-json': passive('warning', '1.0', '§11.1', {
    title: 'Wrong Content-Type',
    why: 'Clients and gateways that go by the media type will not read the body as JSON.',
    fix: 'Send Content-Type: application/a2a+json.',
  }),
  'rest/content-type-legacy': passive('error', '0.3', '0.3§3.2.3', {
    title: 'Wrong Content-Type',
    why: 'Strict clients will not parse a body that is not labelled as JSON.',
    fix: 'Send Content-Type: application/json.',
  }),
  'rest/route-missing': active('error', 'both', '§11.3; 0.3§3.5.6', {
    title: 'Standard route missing',
    why: 'Clients build these URLs from the card and have no way to find another.',
    fix: "Serve the route under the interface's URL. If the operation is not offered, answer with its A2A error.",
  }),
  'rest/query-ignored': active('error', '1.0', '§11.5', {
    title: 'Query parameter ignored',
    why: 'The client believes that its filter or limit was applied.',
    fix: 'Read the camelCase query parameters, such as historyLength and pageSize.',
  }),
  'binding/not-equivalent': active('error', 'both', '§5.1; 0.3§3.4.1', {
    title: 'Bindings behave differently',
    why: 'A client may pick any interface in the card and expects the same agent behind each.',
    fix: 'Put one request handler and one sign-in check behind every binding.',
  }),
  'version/unsupported-accepted': active('error', '1.0', '§3.6.2', {
    title: 'Wrong answer to an unknown version',
    why: 'A client of a later version gets answers that it will misread, instead of a clear refusal.',
    fix: 'Check A2A-Version and answer VersionNotSupportedError for one that you do not serve.',
  }),
  'version/empty-not-legacy': active('error', '1.0', '§3.6.2', {
    title: 'No header, yet 1.0',
    why: '0.3 clients send no version header, and cannot read a 1.0 reply.',
    fix: 'Treat a missing A2A-Version as 0.3, and answer VersionNotSupportedError if you do not serve 0.3.',
  }),
  'version/patch-considered': active('warning', '1.0', '§3.6', {
    title: 'Patch number matters',
    why: 'Patch releases do not change the protocol, so a client that sends one is turned away for nothing.',
    fix: 'Compare only the major and minor numbers.',
  }),
  'version/wrong-dialect': passive('error', 'both', '§3.6.2', {
    title: "Another version's JSON",
    why: '1.0, 0.3 JSON-RPC and 0.3 ProtoJSON name and wrap things differently, so a parser for one fails on the others.',
    fix: 'Use the JSON of the version and binding that were asked for, or declare in the card the one that is really spoken.',
  }),
  'extension/required-not-enforced': active('error', '1.0', '§3.3.4', {
    title: 'Required extension not enforced',
    why: 'A client that does not know the extension is served as though it did.',
    fix: 'Answer ExtensionSupportRequiredError when it is not asked for, or drop "required" from the card.',
  }),
  'extension/unknown-rejected': active('warning', '1.0', '§4.6.3', {
    title: 'Unknown extension refused',
    why: 'Clients ask every agent for the same extensions and expect unknown ones to be passed over.',
    fix: 'Ignore extension URIs that you do not support.',
  }),
  'extension/version-fallback': active('error', '1.0', '§4.6.3', {
    title: 'Other extension version activated',
    why: "The client will read the extension's data by the rules of the version that it asked for.",
    fix: 'Activate an extension only when its URI matches exactly.',
  }),
  'extension/not-echoed': passive('info', 'both', 'Extensions guide', {
    title: 'Extension not confirmed',
    why: 'Without the header, a client cannot tell whether the extension was applied.',
    fix: "List the activated extensions in the reply's A2A-Extensions header (X-A2A-Extensions in 0.3).",
  }),
} satisfies Rules;
