import { z } from 'zod';

export const bearerAuth = z.object({ type: z.literal('bearer'), token: z.string() });
export const basicAuth = z.object({ type: z.literal('basic'), username: z.string(), password: z.string() });
export const apiKeyAuth = z.object({
  type: z.literal('apiKey'),
  in: z.enum(['header', 'query', 'cookie']),
  name: z.string(),
  value: z.string(),
});

/** Credentials that one request carries in place of the agent's own sign-in. */
export const authConfig = z.discriminatedUnion('type', [
  z.object({ type: z.literal('none') }),
  bearerAuth,
  basicAuth,
  apiKeyAuth,
  z.object({
    type: z.literal('clientCredentials'),
    tokenUrl: z.string().optional(),
    clientId: z.string(),
    clientSecret: z.string(),
    scopes: z.array(z.string()).optional(),
  }),
]);
export type AuthConfig = z.infer<typeof authConfig>;
