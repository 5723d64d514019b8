/** Skips the work when the arguments are those of the last call, as one agent's card is in recording after recording. */
export function rememberLast<Args extends string[], Result>(
  work: (...args: Args) => Result,
): (...args: Args) => Result {
  let last: { args: Args; result: Result } | undefined;
  return (...args) => {
    if (!last?.args.every((arg, index) => arg === args[index])) last = { args, result: work(...args) };
    return last.result;
  };
}
