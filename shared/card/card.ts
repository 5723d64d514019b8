import type { JsonObject } from '../json/json';

/** A card in 1.0 names and shapes. Required members are present, empty where the agent left them out. */
export interface Card {
  name: string;
  description: string;
  version: string;
  supportedInterfaces: CardInterface[];
  provider?: { organization: string; url: string };
  documentationUrl?: string;
  iconUrl?: string;
  capabilities: Capabilities;
  securitySchemes?: Record<string, SecurityScheme>;
  /** Alternatives. The schemes of one entry apply together. */
  securityRequirements?: SecurityRequirement[];
  defaultInputModes: string[];
  defaultOutputModes: string[];
  skills: Skill[];
  signatures?: JsonObject[];
}

export interface CardInterface {
  url: string;
  protocolBinding: string;
  protocolVersion: string;
  tenant?: string;
}

export interface Capabilities {
  streaming?: boolean;
  pushNotifications?: boolean;
  extendedAgentCard?: boolean;
  extensions?: Extension[];
}

export interface Extension {
  uri: string;
  description?: string;
  required?: boolean;
  params?: JsonObject;
}

export interface Skill {
  id: string;
  name: string;
  description: string;
  tags: string[];
  examples?: string[];
  inputModes?: string[];
  outputModes?: string[];
  securityRequirements?: SecurityRequirement[];
}

export interface SecurityRequirement {
  schemes: Record<string, { list: string[] }>;
}

/** One member is set, or none when the kind of scheme cannot be told. */
export interface SecurityScheme {
  apiKeySecurityScheme?: { description?: string; location: string; name: string };
  httpAuthSecurityScheme?: { description?: string; scheme: string; bearerFormat?: string };
  oauth2SecurityScheme?: { description?: string; flows: OAuthFlows; oauth2MetadataUrl?: string };
  openIdConnectSecurityScheme?: { description?: string; openIdConnectUrl: string };
  mtlsSecurityScheme?: { description?: string };
}

export const OAUTH_FLOWS = ['authorizationCode', 'clientCredentials', 'deviceCode', 'implicit', 'password'] as const;
/** A 0.3 card may offer several. */
export type OAuthFlows = Partial<Record<(typeof OAUTH_FLOWS)[number], OAuthFlow>>;

export interface OAuthFlow {
  authorizationUrl?: string;
  deviceAuthorizationUrl?: string;
  tokenUrl?: string;
  refreshUrl?: string;
  scopes: Record<string, string>;
  pkceRequired?: boolean;
}
