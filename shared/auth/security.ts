import type { OAuthFlows, SecurityRequirement, SecurityScheme } from '../card/card';
import { readCard } from '../card/read-card';
import { GRANTS, type Grant, type KeyLocation, type OAuthEndpoints } from './credential';

export interface Flow {
  grant: Grant;
  endpoints: OAuthEndpoints;
  /** Names and descriptions. */
  scopes: Record<string, string>;
}

export type SchemeKind =
  | { type: 'apiKey'; in: KeyLocation; name: string }
  | { type: 'basic' }
  | { type: 'bearer'; scheme: string }
  | { type: 'oauth'; openId: boolean; flows: Flow[] }
  | { type: 'mtls' }
  | { type: 'unknown' };
export type Scheme = SchemeKind & { id: string; description?: string };

/** Schemes that are needed together. An empty one means that no sign-in is needed. */
export type Requirement = { id: string; scopes: string[] }[];

export interface Security {
  schemes: Scheme[];
  /** Any one of these is enough. */
  alternatives: Requirement[];
  skills: { name: string; alternatives: Requirement[] }[];
}

function flowsOf(declared: OAuthFlows, discoveryUrl: string | undefined): Flow[] {
  // A provider with metadata may offer any flow.
  const grants = [
    ...GRANTS.filter((grant) => declared[grant]),
    ...GRANTS.filter((grant) => discoveryUrl && !declared[grant]),
  ];
  return grants.map((grant) => {
    const { authorizationUrl, deviceAuthorizationUrl, tokenUrl, refreshUrl, scopes = {} } = declared[grant] ?? {};
    return {
      grant,
      scopes,
      endpoints: { discoveryUrl, authorizationUrl, deviceAuthorizationUrl, tokenUrl, refreshUrl },
    };
  });
}

function kindOf(scheme: SecurityScheme): SchemeKind {
  const {
    apiKeySecurityScheme: key,
    httpAuthSecurityScheme: http,
    oauth2SecurityScheme: oauth,
    openIdConnectSecurityScheme: openId,
  } = scheme;
  if (key)
    return {
      type: 'apiKey',
      in: key.location === 'query' || key.location === 'cookie' ? key.location : 'header',
      name: key.name,
    };
  if (http && /^basic$/i.test(http.scheme)) return { type: 'basic' };
  if (http) return { type: 'bearer', scheme: /^(bearer)?$/i.test(http.scheme) ? 'Bearer' : http.scheme };
  if (oauth) return { type: 'oauth', openId: false, flows: flowsOf(oauth.flows, oauth.oauth2MetadataUrl) };
  if (openId) return { type: 'oauth', openId: true, flows: flowsOf({}, openId.openIdConnectUrl) };
  return { type: scheme.mtlsSecurityScheme ? 'mtls' : 'unknown' };
}

function alternativesOf(requirements: SecurityRequirement[] = []): Requirement[] {
  return requirements.map(({ schemes }) => Object.entries(schemes).map(([id, { list }]) => ({ id, scopes: list })));
}

/** What a card asks for, in the terms of the sign-in form. */
export function readSecurity(cardText: string): Security {
  const card = readCard(cardText);
  return {
    schemes: Object.entries(card.securitySchemes ?? {}).map(([id, scheme]) => ({
      id,
      description: Object.values(scheme)[0]?.description,
      ...kindOf(scheme),
    })),
    alternatives: alternativesOf(card.securityRequirements),
    skills: card.skills
      .map((skill) => ({ name: skill.name || skill.id, alternatives: alternativesOf(skill.securityRequirements) }))
      .filter(({ alternatives }) => alternatives.length > 0),
  };
}

/** The first of the card's schemes that offers a flow, with the scopes that the card requires of it. */
export function findFlow(
  { schemes, alternatives }: Security,
  grant: Grant,
): (Flow & { id: string; required: string[] }) | undefined {
  for (const scheme of schemes) {
    const flow = scheme.type === 'oauth' ? scheme.flows.find((offered) => offered.grant === grant) : undefined;
    if (flow)
      return { ...flow, id: scheme.id, required: alternatives.flat().find(({ id }) => id === scheme.id)?.scopes ?? [] };
  }
  return undefined;
}
