import type { Dialect, Endpoint, Operation, Version } from './wire';

export interface OperationInfo {
  streaming: boolean;
  /** What the operation is about, which decides how its reply is read. */
  returns: 'payload' | 'task' | 'tasks' | 'config' | 'configs' | 'nothing' | 'card';
  /** The card capability that it needs. */
  capability?: 'streaming' | 'pushNotifications' | 'extendedAgentCard';
  clause: string;
}

export const OPERATION_INFO: Record<Operation, OperationInfo> = {
  SendMessage: { streaming: false, returns: 'payload', clause: '§3.1.1' },
  SendStreamingMessage: { streaming: true, returns: 'payload', capability: 'streaming', clause: '§3.1.2' },
  GetTask: { streaming: false, returns: 'task', clause: '§3.1.3' },
  ListTasks: { streaming: false, returns: 'tasks', clause: '§3.1.4' },
  CancelTask: { streaming: false, returns: 'task', clause: '§3.1.5' },
  SubscribeToTask: { streaming: true, returns: 'payload', capability: 'streaming', clause: '§3.1.6' },
  CreateTaskPushNotificationConfig: push('config', '§3.1.7'),
  GetTaskPushNotificationConfig: push('config', '§3.1.8'),
  ListTaskPushNotificationConfigs: push('configs', '§3.1.9'),
  DeleteTaskPushNotificationConfig: push('nothing', '§3.1.10'),
  GetExtendedAgentCard: { streaming: false, returns: 'card', capability: 'extendedAgentCard', clause: '§3.1.11' },
};

function push(returns: OperationInfo['returns'], clause: string): OperationInfo {
  return { streaming: false, returns, capability: 'pushNotifications', clause };
}

/** How one version names an operation on each binding. */
export interface Route {
  jsonrpc: string;
  grpc: string;
  verb: string;
  /** Each `{name}` is a member of the 1.0 params. */
  path: string;
  /** Protobuf message names. */
  request: string;
  response: string;
  /** The schema name of the params in 0.3's JSON-RPC. */
  kindParams?: string;
}

const CONFIGS = '/tasks/{taskId}/pushNotificationConfigs';
const CONFIG = 'TaskPushNotificationConfig';

function route(grpc: string, rest: string, response: string, request = `${grpc}Request`): Route {
  const [verb = '', path = ''] = rest.split(' ');
  return { jsonrpc: grpc, grpc, verb, path, request, response };
}

const ROUTES_1_0: Record<Operation, Route> = {
  SendMessage: route('SendMessage', 'POST /message:send', 'SendMessageResponse'),
  SendStreamingMessage: route('SendStreamingMessage', 'POST /message:stream', 'StreamResponse', 'SendMessageRequest'),
  GetTask: route('GetTask', 'GET /tasks/{id}', 'Task'),
  ListTasks: route('ListTasks', 'GET /tasks', 'ListTasksResponse'),
  CancelTask: route('CancelTask', 'POST /tasks/{id}:cancel', 'Task'),
  SubscribeToTask: route('SubscribeToTask', 'POST /tasks/{id}:subscribe', 'StreamResponse'),
  CreateTaskPushNotificationConfig: route(`Create${CONFIG}`, `POST ${CONFIGS}`, CONFIG, CONFIG),
  GetTaskPushNotificationConfig: route(`Get${CONFIG}`, `GET ${CONFIGS}/{id}`, CONFIG),
  ListTaskPushNotificationConfigs: route(`List${CONFIG}s`, `GET ${CONFIGS}`, `List${CONFIG}sResponse`),
  DeleteTaskPushNotificationConfig: route(`Delete${CONFIG}`, `DELETE ${CONFIGS}/{id}`, 'Empty'),
  GetExtendedAgentCard: route('GetExtendedAgentCard', 'GET /extendedAgentCard', 'AgentCard'),
};

function legacy(jsonrpc: string, kindParams: string, base: Route): Route {
  return { ...base, jsonrpc, kindParams, path: `/v1${base.path}` };
}

// 0.3's prose mentions listing tasks, but none of its schemas defines the operation.
const ROUTES_0_3: Partial<Record<Operation, Route>> = {
  SendMessage: legacy('message/send', 'MessageSendParams', ROUTES_1_0.SendMessage),
  SendStreamingMessage: legacy('message/stream', 'MessageSendParams', ROUTES_1_0.SendStreamingMessage),
  GetTask: legacy('tasks/get', 'TaskQueryParams', ROUTES_1_0.GetTask),
  CancelTask: legacy('tasks/cancel', 'TaskIdParams', ROUTES_1_0.CancelTask),
  SubscribeToTask: legacy(
    'tasks/resubscribe',
    'TaskIdParams',
    route('TaskSubscription', 'GET /tasks/{id}:subscribe', 'StreamResponse'),
  ),
  CreateTaskPushNotificationConfig: legacy(
    'tasks/pushNotificationConfig/set',
    CONFIG,
    route(`Create${CONFIG}`, `POST ${CONFIGS}`, CONFIG),
  ),
  GetTaskPushNotificationConfig: legacy(
    'tasks/pushNotificationConfig/get',
    `Get${CONFIG}Params`,
    ROUTES_1_0.GetTaskPushNotificationConfig,
  ),
  ListTaskPushNotificationConfigs: legacy(
    'tasks/pushNotificationConfig/list',
    `List${CONFIG}Params`,
    route(`List${CONFIG}`, `GET ${CONFIGS}`, `List${CONFIG}Response`),
  ),
  DeleteTaskPushNotificationConfig: legacy(
    'tasks/pushNotificationConfig/delete',
    `Delete${CONFIG}Params`,
    ROUTES_1_0.DeleteTaskPushNotificationConfig,
  ),
  GetExtendedAgentCard: legacy(
    'agent/getAuthenticatedExtendedCard',
    'Empty',
    route('GetAgentCard', 'GET /card', 'AgentCard'),
  ),
};

export const ROUTES: Record<Version, Partial<Record<Operation, Route>>> = { '1.0': ROUTES_1_0, '0.3': ROUTES_0_3 };

export const GRPC_SERVICES: Record<Version, string> = { '1.0': 'lf.a2a.v1.A2AService', '0.3': 'a2a.v1.A2AService' };

export function supports(endpoint: Pick<Endpoint, 'version'>, operation: Operation): boolean {
  return operation in ROUTES[endpoint.version];
}

/** The schema name of an operation's params in a dialect. */
export function paramsName({ request, kindParams }: Route, dialect: Dialect): string {
  return dialect === '0.3-jsonrpc' ? kindParams! : request;
}

export interface RouteMatch {
  version: Version;
  operation: Operation;
  route: Route;
}

export const ALL_ROUTES: RouteMatch[] = Object.entries(ROUTES).flatMap(([version, routes]) =>
  Object.entries(routes).map(([operation, route]) => ({ version, operation, route }) as RouteMatch),
);

/** The operation that a gRPC URL names. */
export function grpcRouteOf(url: string): RouteMatch | undefined {
  return ALL_ROUTES.find(({ version, route }) => url.endsWith(`/${GRPC_SERVICES[version]}/${route.grpc}`));
}
