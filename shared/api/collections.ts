export const collectionsApi = {};

export type CollectionEvents = Record<never, never>;
