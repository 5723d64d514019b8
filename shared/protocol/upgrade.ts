import { isJsonObject, type Json, type JsonObject } from '../json/json';
import type { Shape } from './schema/shapes';

/** Takes a checked 0.3 object whose members are already in 1.0 form. */
type Upgrade = (value: JsonObject) => JsonObject;

const RESOURCE_NAME = /^tasks\/(.*?)(?:\/pushNotificationConfigs(?:\/(.*))?)?$/s;

/** The flag by which SDKs mark a data part that 0.3 could only carry as `{value}`. */
export const BOXED_DATA = 'data_part_compat';

export function withoutUndefined(object: JsonObject): JsonObject {
  const result: JsonObject = {};
  for (const key in object) if (object[key] !== undefined) result[key] = object[key];
  return result;
}

function idsIn(name: Json | undefined): { taskId?: string; id?: string } {
  if (typeof name !== 'string') return {};
  const [, taskId = name, id] = RESOURCE_NAME.exec(name) ?? [];
  return withoutUndefined({ taskId, id: id || undefined });
}

const objectOrEmpty = (value: Json | undefined): JsonObject => (isJsonObject(value) ? value : {});

function untagged(value: JsonObject): JsonObject {
  const result: JsonObject = {};
  for (const key in value) if (key !== 'kind' && key !== 'final') result[key] = value[key];
  return result;
}

function part({ text, file, data, metadata }: JsonObject): JsonObject {
  if (file === undefined && data === undefined && metadata === undefined) return text === undefined ? {} : { text };
  if (isJsonObject(metadata) && metadata[BOXED_DATA] === true && isJsonObject(data) && 'value' in data) {
    const { [BOXED_DATA]: _flag, ...rest } = metadata;
    return withoutUndefined({ data: data.value, metadata: Object.keys(rest).length > 0 ? rest : undefined });
  }
  return withoutUndefined({ text, ...objectOrEmpty(file), data, metadata });
}

function configuration({ blocking, pushNotification, pushNotificationConfig, ...rest }: JsonObject): JsonObject {
  return withoutUndefined({
    ...rest,
    taskPushNotificationConfig: pushNotification ?? pushNotificationConfig,
    returnImmediately: blocking === false ? true : undefined,
  });
}

const authentication: Upgrade = ({ schemes, credentials }) =>
  withoutUndefined({ scheme: Array.isArray(schemes) ? schemes[0] : undefined, credentials });

const configIds: Upgrade = ({ id, pushNotificationConfigId }) =>
  withoutUndefined({ taskId: id, id: pushNotificationConfigId });

const namedTask: Upgrade = ({ name, ...rest }) => withoutUndefined({ id: idsIn(name).taskId, ...rest });

const FROM_KIND_JSON: Record<string, Upgrade> = {
  Part: part,
  File: ({ bytes, uri, mimeType, name }) => ({ raw: bytes, url: uri, mediaType: mimeType, filename: name }),
  Message: untagged,
  Task: untagged,
  TaskStatusUpdateEvent: untagged,
  TaskArtifactUpdateEvent: untagged,
  SendMessageConfiguration: configuration,
  AuthenticationInfo: authentication,
  TaskPushNotificationConfig: ({ taskId, pushNotificationConfig }) =>
    withoutUndefined({ taskId, ...objectOrEmpty(pushNotificationConfig) }),
  GetTaskPushNotificationConfigParams: configIds,
  ListTaskPushNotificationConfigParams: configIds,
  DeleteTaskPushNotificationConfigParams: configIds,
};

const FROM_PROTO_JSON: Record<string, Upgrade> = {
  Part: part,
  FilePart: ({ fileWithBytes, fileWithUri, mimeType, name }) => ({
    raw: fileWithBytes,
    url: fileWithUri,
    mediaType: mimeType,
    filename: name,
  }),
  DataPart: (value) => (isJsonObject(value.data) ? value.data : value),
  Message: ({ content, ...rest }) => (content === undefined ? rest : { ...rest, parts: content }),
  TaskStatusUpdateEvent: untagged,
  // ProtoJSON leaves out `blocking` when it is false.
  SendMessageConfiguration: (value) => configuration({ blocking: false, ...value }),
  AuthenticationInfo: authentication,
  TaskPushNotificationConfig: ({ name, pushNotificationConfig }) => ({
    ...idsIn(name),
    ...objectOrEmpty(pushNotificationConfig),
  }),
  GetTaskRequest: namedTask,
  CancelTaskRequest: namedTask,
  TaskSubscriptionRequest: namedTask,
  CreateTaskPushNotificationConfigRequest: ({ parent, configId, config }) =>
    withoutUndefined({ id: configId, ...objectOrEmpty(config), ...idsIn(parent) }),
  GetTaskPushNotificationConfigRequest: ({ name }) => idsIn(name),
  DeleteTaskPushNotificationConfigRequest: ({ name }) => idsIn(name),
  ListTaskPushNotificationConfigRequest: ({ parent, ...rest }) => ({ ...idsIn(parent), ...rest }),
};

/** One checked 0.3 object in 1.0 form (§A.2). */
export function upgrade(value: JsonObject, shape: Shape): JsonObject {
  const convert = (shape.dialect === '0.3-jsonrpc' ? FROM_KIND_JSON : FROM_PROTO_JSON)[shape.name];
  return convert ? convert(value) : value;
}
