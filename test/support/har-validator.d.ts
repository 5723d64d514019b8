declare module 'har-validator' {
  /** Rejects with the schema's errors. */
  export function har(data: unknown): Promise<unknown>;
}
