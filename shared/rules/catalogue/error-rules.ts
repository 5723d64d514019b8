import { active, passive, type Rules } from './rule';

export const ERROR_RULES = {
  'error/shape': passive('error', 'both', '§3.3.2, §9.5, §11.6; 0.3§6.12', {
    title: 'Malformed error',
    why: 'Clients fail while parsing the error, and the real cause never reaches the user.',
    fix: 'Send an "error" object with a numeric "code" and a "message".',
  }),
  'error/detail-type': passive('error', '1.0', '§3.3.2, §9.5, §11.6', {
    title: 'Error details have the wrong form',
    why: '1.0 clients read details as typed objects, and skip or reject anything else.',
    fix: 'Send a list of objects, each with an "@type".',
  }),
  'error/info-missing': passive('error', '1.0', '§10.6, §11.6', {
    title: 'Error has no ErrorInfo',
    why: 'Several A2A errors share each status, so clients tell them apart only by ErrorInfo.',
    fix: "Add a google.rpc.ErrorInfo with the error's reason and the domain a2a-protocol.org.",
  }),
  'error/info-missing-jsonrpc': passive('info', '1.0', '§9.5', {
    title: 'Error has no ErrorInfo',
    why: 'The code is enough to name the error, but clients written to 1.0.0 look for ErrorInfo too.',
    fix: 'Add a google.rpc.ErrorInfo to error.data.',
  }),
  'error/info-values': passive('error', '1.0', '§10.6, §11.6', {
    title: 'Wrong ErrorInfo',
    why: 'Clients match the reason and domain exactly, and otherwise see an unknown error.',
    fix: 'Use the domain a2a-protocol.org and a reason such as TASK_NOT_FOUND.',
  }),
  'error/status-mapping': passive('error', '1.0', '§5.4, §11.6', {
    title: 'Wrong status for the error',
    why: 'Clients and gateways decide by the status whether a call failed and whether to retry.',
    fix: 'Use the status that the specification gives for this error. On HTTP+JSON, repeat it in error.code.',
  }),
  'error/superseded-status': passive('warning', '1.0', '§5.4', {
    title: 'Status from 1.0.0',
    why: "1.0.1 changed this error's status, and newer clients expect the new one.",
    fix: 'Update the SDK, or send the newer status.',
  }),
  'error/success-status': passive('error', '0.3', '0.3§3.2.2, 0.3§3.2.3', {
    title: 'Failure reported as success',
    why: 'Clients try to read the error as a result.',
    fix: 'Send a 4xx or 5xx status with the error.',
  }),
  'error/validation-detail': passive('warning', '1.0', '§3.3.2', {
    title: 'Refusal names no field',
    why: "The client's author has to guess what to change.",
    fix: 'Name the field in the message, or add a google.rpc.BadRequest.',
  }),
  'capability/streaming-undeclared': active('error', '1.0', '§3.3.4', {
    title: 'Streaming is not declared',
    why: 'The card and the agent disagree, so clients either miss the feature or get an error that they do not expect.',
    fix: 'Set capabilities.streaming, or answer UnsupportedOperationError.',
  }),
  'capability/push-undeclared': active('error', 'both', '§3.3.4; 0.3§8.2', {
    title: 'Push is not declared',
    why: 'A client whose webhook seems to be accepted waits for notifications that may never come.',
    fix: 'Set capabilities.pushNotifications, or answer PushNotificationNotSupportedError.',
  }),
  'capability/extended-card-undeclared': active('error', '1.0', '§3.3.4', {
    title: 'Extended card is not declared',
    why: 'Clients ask for the extended card only when the public one says that it exists.',
    fix: 'Set capabilities.extendedAgentCard, or answer UnsupportedOperationError.',
  }),
  'capability/operation-missing': passive('error', 'both', '§3.1; 0.3§11.1.2', {
    title: 'Operation missing',
    why: 'Clients count on the core operations and on whatever the card declares.',
    fix: "Serve the operation, or correct the card's version and capabilities.",
  }),
} satisfies Rules;
