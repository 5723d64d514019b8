import { isJsonObject, type Json } from '../json/json';
import type { Report } from '../rules/finding';
import { ERROR_DOMAIN, errorTypeNamed, type ErrorType } from './errors';
import { errorInfoIn, type ErrorFacts } from './name-error';
import { described } from './schema/value-faults';
import type { Binding, CallError } from './wire';

const DETAILS_AT: Record<Binding, string> = { jsonrpc: '/error/data', rest: '/error/details', grpc: '' };

/** What 1.0 asks of a well-formed error's details and statuses. `writtenCode` is `error.code` as it was sent. */
export function checkError(
  error: CallError,
  facts: ErrorFacts,
  binding: Binding,
  report: Report,
  writtenCode?: Json,
): void {
  const { details } = facts;
  const at = DETAILS_AT[binding];
  const type = errorTypeNamed(error.name);
  const isTyped = (detail: Json): boolean => isJsonObject(detail) && typeof detail['@type'] === 'string';
  if (details !== undefined && details !== null && !(Array.isArray(details) && details.every(isTyped))) {
    report('error/detail-type', 'The error\'s details are not a list of objects that each have an "@type".', at);
  } else if (type?.isA2a) {
    checkInfo(type, facts, binding, report);
  } else if (
    type?.name === 'InvalidParamsError' &&
    details === undefined &&
    /^invalid (?:params|parameters|argument)\.?$/i.test(facts.message)
  ) {
    report('error/validation-detail', 'The agent refused the parameters without saying which one is wrong.', at);
  }
  if (binding === 'rest' && facts.httpStatus !== undefined && writtenCode !== facts.httpStatus) {
    report(
      'error/status-mapping',
      `error.code is ${JSON.stringify(writtenCode)}; it must repeat the HTTP status, ${facts.httpStatus}.`,
      '/error/code',
    );
  } else if (type?.isA2a && errorInfoIn(details)) {
    checkStatus(type, facts, binding, report);
  }
}

function checkInfo(type: ErrorType, { details, grpcStatus }: ErrorFacts, binding: Binding, report: Report): void {
  const info = errorInfoIn(details);
  const at = DETAILS_AT[binding];
  if (!info) {
    // A bare UNIMPLEMENTED is as likely to come from the gRPC server or a proxy as from the agent.
    if (grpcStatus === 'UNIMPLEMENTED') return;
    const rule = binding === 'jsonrpc' ? 'error/info-missing-jsonrpc' : 'error/info-missing';
    report(rule, `${type.name} came without a google.rpc.ErrorInfo in its details.`, at);
  } else if (binding !== 'jsonrpc' && (info.reason !== type.reason || info.domain !== ERROR_DOMAIN)) {
    const [name, wanted] = info.reason === type.reason ? ['domain', ERROR_DOMAIN] : ['reason', type.reason];
    report('error/info-values', `The ErrorInfo's ${name} is ${described(info[name])}; it must be "${wanted}".`, at);
  }
}

function checkStatus(type: ErrorType, facts: ErrorFacts, binding: Binding, report: Report): void {
  const [sent, wanted] = {
    jsonrpc: [facts.code, type.code],
    rest: [facts.httpStatus, type.http],
    grpc: [facts.grpcStatus, type.grpc],
  }[binding];
  if (sent === wanted || sent === undefined) return;
  const at = binding === 'grpc' ? '' : '/error/code';
  if (sent === type.superseded)
    report('error/superseded-status', `${type.name} came as ${sent}, which 1.0.1 changed to ${wanted}.`, at);
  else report('error/status-mapping', `${type.name} came as ${sent}; it must be ${wanted}.`, at);
}
