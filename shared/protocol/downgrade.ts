import { isJsonObject, type Json, type JsonObject } from '../json/json';
import { UserError } from '../user-error';
import { toBytes } from '../bytes';
import { OPERATION_INFO } from './operations';
import { BOXED_DATA, withoutUndefined } from './upgrade';
import type { Dialect, Operation } from './wire';

const KIND_ROLES = new Map<Json | undefined, string>([
  ['ROLE_USER', 'user'],
  ['ROLE_AGENT', 'agent'],
]);

/**
 * 1.0 params in a 0.3 dialect. Members that are unknown or of the wrong type stay as they are, so that a wrong
 * request can be sent on purpose.
 */
export function downgradeParams(
  operation: Operation,
  params: JsonObject,
  dialect: Exclude<Dialect, '1.0'>,
  base64FileBytes = false,
): JsonObject {
  const { tenant, ...rest } = params;
  if (tenant) throw cannotSay('A tenant', 'A2A 0.3');
  if (OPERATION_INFO[operation].returns === 'card') return rest;
  const convert = dialect === '0.3-jsonrpc' ? kindParams : protoParams;
  return withoutUndefined(convert(operation, rest, base64FileBytes));
}

function cannotSay(what: string, where: string): UserError {
  return new UserError(`${what} cannot be sent in ${where}. Remove it, or choose another interface.`, 'usage');
}

const notInProto = (what: string): UserError => cannotSay(what, 'A2A 0.3 over HTTP+JSON or gRPC');

function converted(value: Json | undefined, convert: (object: JsonObject) => JsonObject): Json | undefined {
  return isJsonObject(value) ? withoutUndefined(convert(value)) : value;
}

function convertedList(list: Json | undefined, convert: (object: JsonObject) => JsonObject): Json | undefined {
  return Array.isArray(list) ? list.map((item) => converted(item, convert)!) : list;
}

/** 0.3 gives a media type and a name to files only, and its data parts hold only objects. */
function splitPart({ raw, url, mediaType, filename, data, metadata, ...rest }: JsonObject): {
  file?: { raw?: Json; url?: Json; about: JsonObject };
  members: JsonObject;
} {
  const file =
    raw === undefined && url === undefined ? undefined : { raw, url, about: { mimeType: mediaType, name: filename } };
  if (data === undefined || isJsonObject(data)) return { file, members: { ...rest, data, metadata } };
  const marked = { ...(isJsonObject(metadata) ? metadata : {}), [BOXED_DATA]: true };
  return { file, members: { ...rest, data: { value: data }, metadata: marked } };
}

function kindPart(part: JsonObject): JsonObject {
  const { file, members } = splitPart(part);
  if (file)
    return { kind: 'file', ...members, file: withoutUndefined({ bytes: file.raw, uri: file.url, ...file.about }) };
  return { kind: members.data === undefined ? 'text' : 'data', ...members };
}

function protoPart(part: JsonObject, base64FileBytes: boolean): JsonObject {
  const { file, members } = splitPart(part);
  if (members.data !== undefined) members.data = { data: members.data };
  if (!file) return members;
  const fileWithBytes = base64FileBytes && typeof file.raw === 'string' ? toBytes(file.raw).toBase64() : file.raw;
  return { ...members, file: withoutUndefined({ fileWithBytes, fileWithUri: file.url, ...file.about }) };
}

function webhook({ tenant: _tenant, taskId: _taskId, ...config }: JsonObject): JsonObject {
  const authentication = converted(config.authentication, ({ scheme, ...rest }) => ({
    schemes: scheme === undefined ? undefined : [scheme],
    ...rest,
  }));
  return withoutUndefined({ ...config, authentication });
}

/** 0.3 gives `blocking` no default and servers differ, so it is always stated. */
function configuration(value: Json | undefined, webhookKey: string): Json | undefined {
  return converted(value ?? {}, ({ returnImmediately, taskPushNotificationConfig, ...rest }) => ({
    blocking: returnImmediately !== true,
    [webhookKey]: converted(taskPushNotificationConfig, webhook),
    ...rest,
  }));
}

function kindParams(operation: Operation, params: JsonObject): JsonObject {
  const { taskId, id, pageSize: _pageSize, pageToken: _pageToken, ...rest } = params;
  switch (operation) {
    case 'SendMessage':
    case 'SendStreamingMessage':
      return {
        ...params,
        message: converted(params.message, (message) => ({
          kind: 'message',
          ...message,
          role: KIND_ROLES.get(message.role) ?? message.role,
          parts: convertedList(message.parts, kindPart),
        })),
        // Servers before 0.2.6 refuse a configuration without this list. An empty one restricts nothing.
        configuration: converted(configuration(params.configuration, 'pushNotificationConfig'), (members) => ({
          acceptedOutputModes: [],
          ...members,
        })),
      };
    case 'CreateTaskPushNotificationConfig':
      return { taskId, pushNotificationConfig: webhook(params) };
    case 'GetTaskPushNotificationConfig':
    case 'ListTaskPushNotificationConfigs':
    case 'DeleteTaskPushNotificationConfig':
      return { id: taskId, pushNotificationConfigId: id, ...rest };
    default:
      return params;
  }
}

function checkHistoryLength(holder: Json | undefined): void {
  if (!isJsonObject(holder) || holder.historyLength !== 0) return;
  throw notInProto('historyLength 0, which there means "no limit",');
}

function protoMessage({ parts, referenceTaskIds, ...rest }: JsonObject, base64FileBytes: boolean): JsonObject {
  if (Array.isArray(referenceTaskIds) && referenceTaskIds.length > 0) throw notInProto('referenceTaskIds');
  return { content: convertedList(parts, (part) => protoPart(part, base64FileBytes)), ...rest };
}

function idText(id: Json | undefined): string {
  return typeof id === 'string' ? id : id === undefined || id === null ? '' : JSON.stringify(id);
}

function protoParams(operation: Operation, params: JsonObject, base64FileBytes: boolean): JsonObject {
  const { taskId, id, ...rest } = params;
  const task = (name: Json | undefined): string => `tasks/${idText(name)}`;
  const config = (name: Json | undefined): string => `${task(taskId)}/pushNotificationConfigs/${idText(name)}`;
  checkHistoryLength(params.configuration ?? params);
  switch (operation) {
    case 'SendMessage':
    case 'SendStreamingMessage':
      return {
        ...params,
        message: converted(params.message, (message) => protoMessage(message, base64FileBytes)),
        configuration: configuration(params.configuration, 'pushNotification'),
      };
    case 'CreateTaskPushNotificationConfig': {
      // The client must name the config. 0.3 servers give an unnamed one the task's id, so that is the default here.
      const configId = id || taskId;
      const pushNotificationConfig = webhook({ ...params, id: configId });
      return { parent: task(taskId), configId, config: { name: config(configId), pushNotificationConfig } };
    }
    case 'GetTaskPushNotificationConfig':
    case 'DeleteTaskPushNotificationConfig':
      return { name: config(id), ...rest };
    case 'ListTaskPushNotificationConfigs':
      return { parent: task(taskId), id, ...rest };
    default:
      if (rest.metadata !== undefined) throw notInProto(`The metadata of ${operation}`);
      return { name: task(id), taskId, ...rest };
  }
}
