export const conformanceApi = {};

export type ConformanceEvents = Record<never, never>;
