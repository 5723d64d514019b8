import type { z } from 'zod';
import { excerpt } from '../format';
import { messageOf, UserError } from '../user-error';

// A reader's messages have no subject. Whoever opened the file puts its name before them.

export function damaged(where: string, why: string): UserError {
  return new UserError(`is damaged: in ${where}, ${excerpt(why)}.`, 'usage');
}

export function tooLarge(what: string, limit: string): UserError {
  return new UserError(`is too large to open: ${what} past the limit of ${limit}.`, 'usage');
}

export function parsed(text: string, where: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw damaged(where, `the JSON is not valid (${messageOf(error)})`);
  }
}

export function checked<Value>(schema: z.ZodType<Value>, json: unknown, where: string): Value {
  const result = schema.safeParse(json);
  if (result.success) return result.data;
  const { path, message } = result.error.issues[0]!;
  throw damaged(where, `${path.join('.') || 'a value'} is not valid (${message})`);
}
