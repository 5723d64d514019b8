import { passive, type Rules } from './rule';

/** The rules on a card, its signatures and the extended card that need no probe. */
export const CARD_RULES = {
  'card/unavailable': passive('error', 'both', '§8.1, §14.3; 0.3§5.1', {
    title: 'No card can be read',
    why: 'Without the card a client cannot learn where the agent listens or what it speaks.',
    fix: 'Serve the card as a JSON object at /.well-known/agent-card.json.',
  }),
  'card/legacy-path': passive('warning', 'both', '§8.2; 0.3§5.3', {
    title: 'The card is only at agent.json',
    why: 'Clients since 0.3 look at agent-card.json, and many look nowhere else.',
    fix: 'Serve the same card at /.well-known/agent-card.json too.',
  }),
  'card/obsolete-version': passive('error', 'both', '§3.6', {
    title: 'The agent speaks A2A 0.1',
    why: '0.1 has other methods and objects than every later release, so no current client can call it.',
    fix: 'Move the agent to an SDK for 1.0 or 0.3.',
  }),
  'card/required-field': passive('error', 'both', '§4.4, §5.7; 0.3§5.5', {
    title: 'The card lacks a required field',
    why: 'A client that validates the card refuses the whole agent.',
    fix: 'Add the field.',
    lower: 'A warning for a missing protocolVersion where the card may be from before 0.2.5, which had none.',
  }),
  'card/empty-required-list': passive('error', '1.0', '§5.7', {
    title: 'A required list is empty',
    why: 'A required list must hold at least one item, and protobuf readers cannot tell an empty one from a missing one.',
    fix: 'Add an item.',
  }),
  'card/interface-url': passive('error', 'both', '§4.4.6; 0.3§5.6.1', {
    title: 'An interface has no usable address',
    why: 'Clients dial the address exactly as the card gives it.',
    fix: 'Give an absolute http(s) URL, or host:port for gRPC.',
  }),
  'card/wildcard-host': passive('warning', 'both', '§8.3.1; 0.3§5.6.1', {
    title: 'The card gives a listen address',
    why: 'Discovery works, and then calls from any other machine or container are refused.',
    fix: 'Put the name under which clients reach the agent in the card, apart from the address that it binds.',
  }),
  'card/loopback-address': passive('warning', 'both', '§8.3.1; 0.3§5.6.1', {
    title: 'A remote card points at loopback',
    why: 'Each client ends up calling its own machine.',
    fix: 'Put the public URL of the agent in the card.',
  }),
  'card/operation-url': passive('warning', 'both', '§8.3.1, §9.1, §11.3; 0.3§5.6.1', {
    title: 'The address ends in an operation',
    why: 'An interface has one address for all operations, and this looks like the route of a single one.',
    fix: 'Give the JSON-RPC endpoint, or the base URL of the REST routes.',
  }),
  'card/undeclared-binding': passive('warning', 'both', '§5.2; 0.3§3.4.2', {
    title: 'A working binding is not in the card',
    why: 'Clients use only the bindings that the card lists.',
    fix: 'List it among the interfaces of the card.',
  }),
  'card/custom-binding-not-uri': passive('warning', 'both', '§5.8; 0.3§5.5.5', {
    title: 'A binding has an unknown name',
    why: 'Clients match the name exactly and skip an interface that they do not know.',
    fix: 'Use JSONRPC, HTTP+JSON or GRPC, or a URI for a binding of your own.',
  }),
  'card/patch-version': passive('warning', '1.0', '§3.6', {
    title: 'A protocol version has a patch number',
    why: 'A client that compares the text with “1.0” skips the interface.',
    fix: 'Give major and minor only.',
  }),
  'card/unknown-version': passive('warning', 'both', '§3.6; 0.3§5.5', {
    title: 'A protocol version is unknown',
    why: 'Clients skip an interface whose version they do not know.',
    fix: 'Give the version of A2A, such as 1.0. The agent’s own belongs in “version”.',
  }),
  'card/preferred-transport-missing': passive('error', '0.3', '0.3§5.6.1', {
    title: 'preferredTransport is missing',
    why: 'Clients have to guess what the main URL speaks. Most assume JSON-RPC.',
    fix: 'Add "preferredTransport": "JSONRPC", or the binding that the URL speaks.',
  }),
  'card/main-interface-unlisted': passive('warning', '0.3', '0.3§5.6.4', {
    title: 'additionalInterfaces omits the main URL',
    why: 'A client that chooses from this list never sees the preferred interface.',
    fix: 'Repeat url and preferredTransport in additionalInterfaces.',
  }),
  'card/legacy-field': passive('warning', '1.0', '§A.2', {
    title: 'A 0.3 field stands in a 1.0 card',
    why: '1.0 clients ignore the field, and with it what it declares.',
    fix: 'Use the 1.0 field, beside the old one if 0.3 clients need that.',
  }),
  'card/security-scheme-shape': passive('error', 'both', '§4.5; 0.3§5.5.3', {
    title: 'A security scheme has the wrong shape',
    why: 'A client cannot tell how to sign in.',
    fix: 'In 1.0, wrap the members in one key such as httpAuthSecurityScheme. In 0.3, give “type” beside them.',
  }),
  'card/security-requirement-shape': passive('error', 'both', '§4.4.1; 0.3§5.5', {
    title: 'A security requirement has the wrong shape',
    why: 'Clients refuse the card, or read it as asking for no credentials.',
    fix: 'In 1.0, write {"schemes": {"name": {"list": []}}}. In 0.3, write {"name": []}.',
  }),
  'card/undefined-scheme': passive('warning', 'both', '§4.4.1; 0.3§5.5', {
    title: 'A requirement names an undeclared scheme',
    why: 'No client can meet the requirement.',
    fix: 'Declare the scheme in securitySchemes, or correct the name.',
  }),
  'card/deprecated-oauth-flow': passive('warning', '1.0', '§4.5.7', {
    title: 'An OAuth flow is deprecated',
    why: 'The implicit and password flows expose tokens or passwords, and new clients leave them out.',
    fix: 'Offer the authorization code flow with PKCE, or the device code flow.',
  }),
  'card/oauth-url-insecure': passive('error', 'both', '§4.5.4; 0.3§5.5.3', {
    title: 'A sign-in URL has no TLS',
    why: 'Client secrets and tokens would cross the network in the clear.',
    fix: 'Use an https URL.',
  }),
  'card/duplicate-skill-id': passive('warning', 'both', '§4.4.5; 0.3§5.5.4', {
    title: 'Two skills share an id',
    why: 'A client that keys skills by id loses one of them.',
    fix: 'Give each skill its own id.',
  }),
  'card/mode-not-media-type': passive('warning', 'both', '§4.4.1; 0.3§5.5', {
    title: 'A mode is not a media type',
    why: 'Clients compare modes with the media types of their parts, and find no match.',
    fix: 'Write a media type, such as text/plain.',
  }),
  'card/secret-exposed': passive('warning', 'both', '§13.3, §14.3; 0.3§5.4', {
    title: 'The card seems to expose a secret',
    why: 'Cards are cached, logged and copied into registries.',
    fix: 'Take the value out of the card. If it is a real credential, replace it.',
  }),
  'card/no-max-age': passive('warning', '1.0', '§8.6.1', {
    title: 'The card has no max-age',
    why: 'Clients must guess how long to keep the card, so they refetch it needlessly or miss a change.',
    fix: 'Send Cache-Control with max-age.',
  }),
  'card/no-etag': passive('warning', '1.0', '§8.6.1', {
    title: 'The card has no ETag',
    why: 'Clients cannot ask whether the card changed without downloading it.',
    fix: 'Send an ETag made from the version or the content of the card.',
  }),
  'signature/malformed': passive('error', 'both', '§8.4.2; 0.3§5.5.6', {
    title: 'A signature is malformed',
    why: 'No client can check it.',
    fix: 'Give “protected” and “signature” as base64url without padding, and “header”, if any, as an object.',
  }),
  'signature/header-missing': passive('error', '1.0', '§8.4.2', {
    title: 'The protected header is incomplete',
    why: 'Verifiers need alg and kid to pick a key, and the JavaScript SDK refuses a header without typ.',
    fix: 'Put alg, kid and typ in the protected header.',
  }),
  'signature/typ-not-jose': passive('warning', '1.0', '§8.4.2', {
    title: 'typ is not JOSE',
    why: 'A verifier that checks the type refuses the signature.',
    fix: 'Set typ to JOSE.',
  }),
  'signature/invalid': passive('error', 'both', '§8.4.3; 0.3§5.5.6', {
    title: 'A signature does not hold',
    why: 'Nothing shows that the card is the one that its provider published.',
    fix: 'Sign the card last, with the published key, and let nothing rewrite it afterwards, a gateway included.',
  }),
  'signature/non-canonical': passive('error', '1.0', '§8.4.1', {
    title: 'A signature covers non-standard bytes',
    why: 'A verifier that follows the specification rejects the card, and whatever the signer left out can be changed unnoticed.',
    fix: 'Sign the canonical bytes. Where the SDK cannot, keep empty values and non-ASCII text out of the card.',
  }),
  'signature/unsigned-fields': passive('warning', 'both', '§8.4.1; 0.3§5.5.6', {
    title: 'A signature leaves fields out',
    why: 'Those fields can be changed without breaking the signature.',
    fix: 'Sign the card as it is served, after any fields for older clients are added.',
  }),
  'signature/shared-secret': passive('warning', 'both', '§8.4.3; 0.3§5.5.6', {
    title: 'A signature uses a shared secret',
    why: 'There is no public key to check it with.',
    fix: 'Sign with a private key, such as with ES256. The Python SDK falls back to HS256 when alg is not set.',
  }),
  'signature/insecure-jku': passive('warning', '1.0', '§8.4.3', {
    title: 'Keys are not served over HTTPS',
    why: 'Anyone on the path can swap the keys along with the card.',
    fix: 'Give an https URL as jku.',
  }),
  'signature/expired-key': passive('error', 'both', '§8.4.3', {
    title: 'The signing key is expired or revoked',
    why: 'Clients must not verify with such a key.',
    fix: 'Sign the card with a current key.',
  }),
  'extended-card/no-cache-headers': passive('warning', '1.0', '§13.3', {
    title: 'The extended card has no caching headers',
    why: 'A cache may keep a card that was meant for one client.',
    fix: 'Send Cache-Control, such as “private, max-age=300”.',
  }),
} satisfies Rules;
