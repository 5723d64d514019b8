import type { z } from 'zod';

/** An engine method: its checked input, and its result as a type only. */
export interface Method<Input extends z.ZodType = z.ZodType, Result = unknown> {
  input: Input;
  result?: Result;
}

/** Declares a method: `method(z.object({ id: z.string() })).returns<Row[]>()`. */
export function method<Input extends z.ZodType>(input: Input): { returns<Result = void>(): Method<Input, Result> } {
  return { returns: () => ({ input }) };
}

type ResultOf<M> = M extends Method<z.ZodType, infer Result> ? Result : never;

/** What the engine implements for a group of methods. */
export type Handlers<Group extends Record<string, Method>> = {
  [Name in keyof Group]: (
    input: z.output<Group[Name]['input']>,
  ) => ResultOf<Group[Name]> | Promise<ResultOf<Group[Name]>>;
};

/** What a host calls. */
export type Client<Group extends Record<string, Method>> = {
  [Name in keyof Group]: (input: z.input<Group[Name]['input']>) => Promise<ResultOf<Group[Name]>>;
};
