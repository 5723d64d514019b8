import { OAUTH_FLOWS, type OAuthFlow, type SecurityRequirement, type SecurityScheme } from './card';
import type { Located } from './located';

export type SchemeKind = keyof SecurityScheme;

/** The 0.3 `type` of each kind of scheme. */
export const SCHEME_TYPES: Record<SchemeKind, string> = {
  apiKeySecurityScheme: 'apiKey',
  httpAuthSecurityScheme: 'http',
  oauth2SecurityScheme: 'oauth2',
  openIdConnectSecurityScheme: 'openIdConnect',
  mtlsSecurityScheme: 'mutualTLS',
};
export const SCHEME_KINDS = Object.keys(SCHEME_TYPES) as SchemeKind[];

/** Finds a scheme's members under a 1.0 wrapper, beside a 0.3 `type`, or in the JavaScript SDK's `$case` form. */
export function locateScheme(scheme: Located): { kind: SchemeKind; body: Located } | undefined {
  const type = scheme.get('type').text?.toLowerCase();
  const wrapped = SCHEME_KINDS.find((kind) => oneofMember(scheme, 'scheme', kind).object);
  if (wrapped) return { kind: wrapped, body: oneofMember(scheme, 'scheme', wrapped) };
  const kind = SCHEME_KINDS.find(
    (candidate) =>
      type === SCHEME_TYPES[candidate].toLowerCase() || `${type}securityscheme` === candidate.toLowerCase(),
  );
  return kind && { kind, body: scheme };
}

export function locateFlows(body: Located): [(typeof OAUTH_FLOWS)[number], Located][] {
  return OAUTH_FLOWS.flatMap((name) => {
    const flow = oneofMember(body.get('flows'), 'flow', name);
    return flow.object ? [[name, flow]] : [];
  });
}

function oneofMember(parent: Located, oneof: string, name: string): Located {
  const typed = parent.get(oneof);
  return typed.get('$case').text === name ? typed.get('value') : parent.get(name);
}

export function readScheme(scheme: Located): SecurityScheme {
  const found = locateScheme(scheme);
  if (!found) return {};
  const { kind, body } = found;
  const text = (name: string): string | undefined => body.get(name).text;
  const description = text('description');
  switch (kind) {
    case 'apiKeySecurityScheme':
      return {
        [kind]: {
          description,
          location: body.get('location', 'in').text?.toLowerCase() ?? '',
          name: text('name') ?? '',
        },
      };
    case 'httpAuthSecurityScheme':
      return { [kind]: { description, scheme: text('scheme') ?? '', bearerFormat: text('bearerFormat') } };
    case 'oauth2SecurityScheme': {
      const flows = Object.fromEntries(locateFlows(body).map(([name, flow]) => [name, readFlow(flow)]));
      return { [kind]: { description, flows, oauth2MetadataUrl: text('oauth2MetadataUrl') } };
    }
    case 'openIdConnectSecurityScheme':
      return { [kind]: { description, openIdConnectUrl: text('openIdConnectUrl') ?? '' } };
    case 'mtlsSecurityScheme':
      return { [kind]: { description } };
  }
}

function readFlow(flow: Located): OAuthFlow {
  const scopes = flow.get('scopes');
  return {
    authorizationUrl: flow.get('authorizationUrl').text,
    deviceAuthorizationUrl: flow.get('deviceAuthorizationUrl').text,
    tokenUrl: flow.get('tokenUrl').text,
    refreshUrl: flow.get('refreshUrl').text,
    scopes: Object.fromEntries(
      scopes.object
        ? scopes.entries.map(([name, description]) => [name, description.text ?? ''])
        : (scopes.texts ?? []).map((name) => [name, '']),
    ),
    pkceRequired: flow.get('pkceRequired').flag,
  };
}

/** The requirements of a card or a skill, under either version's name. */
export function locateRequirements(owner: Located): Located {
  const current = owner.get('securityRequirements');
  const legacy = owner.get('security');
  return current.items.length === 0 && legacy.present ? legacy : current;
}

/** The schemes that one requirement names, with or without the `schemes` wrapper of 1.0. */
export function requiredSchemes(requirement: Located): [name: string, scopes: Located][] {
  const wrapper = requirement.get('schemes');
  return (wrapper.object ? wrapper : requirement).entries;
}

export function readRequirements(owner: Located): SecurityRequirement[] | undefined {
  const requirements = locateRequirements(owner);
  if (!requirements.present) return undefined;
  return requirements.items.map((requirement) => ({
    schemes: Object.fromEntries(
      typeof requirement.value === 'string'
        ? [[requirement.value, { list: [] }]]
        : requiredSchemes(requirement).map(([name, scopes]) => [
            name,
            { list: (scopes.object ? scopes.get('list') : scopes).texts ?? [] },
          ]),
    ),
  }));
}
