import { excerpt } from '../../shared/format';
import { errorTypeNamed } from '../../shared/protocol/errors';
import { whatIsUnknown } from '../../shared/protocol/misdirected';
import type { CallError } from '../../shared/protocol/wire';
import type { Answer } from './conformance-jobs';
import { need } from './probe';
import type { Trial } from './trial';

export function refusesCredentials({ error }: Answer): boolean {
  return error?.name === 'UnauthenticatedError' || error?.name === 'PermissionDeniedError';
}

/** Such as `InternalError (-32603, “boom”)`. */
export function describeError({ name, message, code, grpcStatus, httpStatus }: CallError): string {
  const facts = [code ?? grpcStatus ?? (httpStatus && `HTTP ${httpStatus}`), message && `“${excerpt(message, 100)}”`];
  return `${name} (${facts.filter(Boolean).join(', ')})`;
}

/** Ends a sentence such as "The request …". */
export function outcomeOf({ error, failure }: Answer): string {
  if (failure) return `got no usable reply (${failure.message.replace(/\.$/, '')})`;
  return error ? `was answered with ${describeError(error)}` : 'was accepted';
}

/** Why an answer says nothing about the rule under test, if so. */
export function whyInconclusive(answer: Answer): string | undefined {
  const { error, failure } = answer;
  if (refusesCredentials(answer)) return 'The agent wants credentials for this. Sign in and check again.';
  const busy = error?.name === 'RateLimitedError' || error?.name === 'UnavailableError';
  return failure || busy ? `The request ${outcomeOf(answer)}.` : undefined;
}

/** Ends the probe as not tested unless the agent itself has answered, one way or the other. */
export function conclusive(answer: Answer): Answer {
  const reason = whyInconclusive(answer);
  need(!reason, reason!);
  return answer;
}

/** Ends the probe as not tested unless a step that leads up to the test has worked. */
export function succeeded(step: string, answer: Answer): Answer {
  need(conclusive(answer).accepted, `${step} ${outcomeOf(answer)}.`);
  return answer;
}

export function resultOf<Result>({ result }: Answer): Result {
  return JSON.parse(result ?? '{}') as Result;
}

/** The request never reached an operation. */
export function isUnrouted({ target }: Trial, { error }: Answer): boolean {
  return whatIsUnknown(error, target.endpoint.binding) !== undefined;
}

/** 0.3 fixes error codes only on JSON-RPC. Elsewhere the name of an error is our guess. */
export function namesErrors({ target: { endpoint } }: Trial): boolean {
  return endpoint.version === '1.0' || endpoint.binding === 'jsonrpc';
}

/** Keeps an answer for the comparison of bindings. */
export function observe(trial: Trial, request: string, { error, evidence }: Answer): void {
  const named = error && errorTypeNamed(error.name)?.isA2a && trial.target.endpoint.version === '1.0';
  const essence = !error ? 'accepted' : named ? error.name : 'refused';
  trial.target.observations.set(request, { answer: error?.name ?? 'accepted', essence, evidence });
}

/** Judges a request that must be refused: with one of `errors` or, given none, in any way. */
export function expectRefusal(trial: Trial, request: string, answer: Answer, ...errors: string[]): void {
  const reason = whyInconclusive(answer);
  if (reason) return trial.doubt(reason);
  const { error } = answer;
  // A JSON-RPC method that does not exist says nothing of how the operation behaves.
  if (isUnrouted(trial, answer) && errors.length === 0) return trial.doubt(`${request} ${outcomeOf(answer)}.`);
  observe(trial, request, answer);
  const right = error && (errors.length === 0 || errors.includes(error.name));
  if (error && !right && !namesErrors(trial)) {
    return trial.doubt('It was refused, but 0.3 does not say how this binding names the error.');
  }
  const wanted = errors[0] ? `, where ${errors[0]} is due` : '';
  trial.judge(right, `${request} ${outcomeOf(answer)}${wanted}.`, answer);
}
