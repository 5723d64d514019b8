import { isJsonObject, type Json, type JsonObject } from '../json/json';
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

const objectOf = (value: Json | undefined): JsonObject => (isJsonObject(value) ? value : {});
const listOf = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);
const stringOf = (value: Json | undefined): string | undefined =>
  typeof value === 'string' && value ? value : undefined;

/** The members of an object under names without case or underscores, since cards spell them in several ways. */
function loosely(value: Json | undefined): JsonObject {
  return Object.fromEntries(
    Object.entries(objectOf(value)).map(([name, member]) => [name.replaceAll('_', '').toLowerCase(), member]),
  );
}

function readFlows(scheme: JsonObject): Flow[] {
  const declared = loosely(scheme.flows);
  const discoveryUrl = stringOf(scheme.openidconnecturl ?? scheme.oauth2metadataurl);
  const named = GRANTS.filter((grant) => isJsonObject(declared[grant.toLowerCase()]));
  // A provider with metadata may offer any flow.
  return [...named, ...GRANTS.filter((grant) => discoveryUrl && !named.includes(grant))].map((grant) => {
    const flow = loosely(declared[grant.toLowerCase()]);
    const endpoints = {
      discoveryUrl,
      authorizationUrl: stringOf(flow.authorizationurl),
      deviceAuthorizationUrl: stringOf(flow.deviceauthorizationurl),
      tokenUrl: stringOf(flow.tokenurl),
      refreshUrl: stringOf(flow.refreshurl),
    };
    return {
      grant,
      endpoints,
      scopes: Object.fromEntries(
        Object.entries(objectOf(flow.scopes)).map(([name, text]) => [name, stringOf(text) ?? '']),
      ),
    };
  });
}

function readKind(type: string, scheme: JsonObject): SchemeKind {
  if (type.startsWith('apikey')) {
    const location = stringOf(scheme.location ?? scheme.in)?.toLowerCase();
    return {
      type: 'apiKey',
      in: location === 'query' || location === 'cookie' ? location : 'header',
      name: stringOf(scheme.name) ?? '',
    };
  }
  if (/^(http|bearer|basic)/.test(type)) {
    const name = stringOf(scheme.scheme) ?? (type === 'basic' ? type : 'bearer');
    return /^basic$/i.test(name)
      ? { type: 'basic' }
      : { type: 'bearer', scheme: /^bearer$/i.test(name) ? 'Bearer' : name };
  }
  if (/^(oauth|openid)/.test(type))
    return { type: 'oauth', openId: type.startsWith('openid'), flows: readFlows(scheme) };
  return { type: /^(mtls|mutualtls)/.test(type) ? 'mtls' : 'unknown' };
}

function readScheme(id: string, value: Json | undefined): Scheme {
  const outer = loosely(value);
  // The JavaScript SDK's typed form, which some agents serve as it is.
  const typed = objectOf(outer.scheme);
  const wrapper = Object.keys(outer).find((name) => name.endsWith('securityscheme'));
  const scheme = wrapper ? loosely(outer[wrapper]) : typed.$case ? loosely(typed.value) : outer;
  const type = (wrapper ?? stringOf(typed.$case ?? outer.type) ?? '').toLowerCase();
  return { id, description: stringOf(scheme.description), ...readKind(type, scheme) };
}

function readAlternatives(owner: JsonObject): Requirement[] {
  return listOf(owner.securityrequirements ?? owner.security).map((entry) => {
    const { schemes } = objectOf(entry);
    return Object.entries(objectOf(isJsonObject(schemes) ? schemes : entry)).map(([id, scopes]) => ({
      id,
      scopes: listOf(isJsonObject(scopes) ? scopes.list : scopes).filter((scope) => typeof scope === 'string'),
    }));
  });
}

/** What a card of any version asks for. Whatever cannot be read is left out; the card's findings report it. */
export function readSecurity(cardText: string): Security {
  let card: JsonObject = {};
  try {
    card = loosely(JSON.parse(cardText) as Json);
  } catch {
    // Credentials can still be given by hand.
  }
  return {
    schemes: Object.entries(objectOf(card.securityschemes)).map(([id, scheme]) => readScheme(id, scheme)),
    alternatives: readAlternatives(card),
    skills: listOf(card.skills)
      .map(loosely)
      .map((skill) => ({
        name: stringOf(skill.name ?? skill.id) ?? 'Unnamed skill',
        alternatives: readAlternatives(skill),
      }))
      .filter(({ alternatives }) => alternatives.length > 0),
  };
}
