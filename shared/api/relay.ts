export const relayApi = {};

export type RelayEvents = Record<never, never>;
