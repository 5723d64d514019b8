import type { SecurityRequirement, SecurityScheme } from './card';

/** A scheme in a few words, such as "API key in header X-Key". */
export function describeScheme(scheme: SecurityScheme): string {
  const { apiKeySecurityScheme: key, httpAuthSecurityScheme: http, oauth2SecurityScheme: oauth } = scheme;
  if (key) return `API key in ${key.location} ${key.name}`;
  if (http) return `HTTP ${http.scheme}${http.bearerFormat ? ` (${http.bearerFormat})` : ''}`;
  if (oauth) return `OAuth 2: ${Object.keys(oauth.flows).map(flowLabel).join(', ') || 'no flow'}`;
  if (scheme.openIdConnectSecurityScheme) return 'OpenID Connect';
  return scheme.mtlsSecurityScheme ? 'Mutual TLS' : 'Unknown kind';
}

function flowLabel(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
}

/** Such as "key and sso (read, write), or mtls". */
export function describeRequirements(requirements: readonly SecurityRequirement[]): string {
  return requirements
    .map(
      ({ schemes }) =>
        Object.entries(schemes)
          .map(([name, { list }]) => (list.length > 0 ? `${name} (${list.join(', ')})` : name))
          .join(' and ') || 'nothing',
    )
    .join(', or ');
}
