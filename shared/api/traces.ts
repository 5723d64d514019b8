export const tracesApi = {};

export type TraceEvents = Record<never, never>;
