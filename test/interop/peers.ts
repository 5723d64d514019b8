import { type Binding, BINDINGS, type Version, VERSIONS } from '../../shared/protocol/wire';
import type { RuleId } from '../../shared/rules/finding';
import type { SdkName } from './install-peer';
import type { Results } from './steps';

export type Interface = `${Version} ${Binding}`;

/** A way in which an SDK departs from the specification. The tests allow nothing that is not listed. */
export interface Deviation {
  on: Interface[];
  /** What the SDK does, as seen on the wire. */
  what: string;
  /** The clause that it was checked against. */
  clause: string;
  /** The findings that it raises. */
  rules?: RuleId[];
  /** What those steps give in place of their expected result. */
  steps?: Results;
}

export interface Peer {
  name: SdkName;
  sdk: string;
  versions: readonly Version[];
  deviations: Deviation[];
}

const ALL_1_0: Interface[] = ['1.0 jsonrpc', '1.0 rest', '1.0 grpc'];
const ALL_0_3: Interface[] = ['0.3 jsonrpc', '0.3 rest', '0.3 grpc'];

const PUSHES_IN_1_0: Deviation = {
  on: ALL_0_3,
  what: 'A webhook that was registered over 0.3 is sent 1.0 events instead of the 0.3 Task.',
  clause: '0.3§9.5',
  rules: ['push/payload-shape-legacy'],
};

const DELETE_WITHOUT_RESULT: Deviation = {
  on: ['0.3 jsonrpc'],
  what: 'The reply to deleting a push config has neither `result` nor `error`.',
  clause: '0.3§6.11.2',
  rules: ['jsonrpc/bad-envelope'],
};

const NOT_FINAL: Deviation = {
  on: ALL_0_3,
  what: 'The status that ends a stream at input-required is not marked `final`.',
  clause: '0.3§7.2.2',
  rules: ['stream/final-missing'],
};

const CONTINUES_WITHOUT_TASK: Deviation = {
  on: ALL_1_0,
  what: 'The stream that continues a task opens with a status update instead of the Task.',
  clause: '§3.1.2',
  rules: ['stream/first-event'],
};

const MAIN_URL_UNLISTED: Deviation = {
  on: ['0.3 jsonrpc'],
  what: "The extended card's `additionalInterfaces` does not repeat the main URL.",
  clause: '0.3§5.6.4',
  rules: ['card/main-interface-unlisted'],
};

const IGNORES_PUSH_CREDENTIALS: Deviation = {
  on: ALL_0_3,
  what: "Deliveries carry the config's token, but not its `authentication`.",
  clause: '0.3§6.9',
  rules: ['push/auth-missing-legacy'],
};

/** `refusal` is how the SDK takes a file that is encoded properly. */
function base64InBytes(on: Interface, refusal: string, ...rules: RuleId[]): Deviation {
  const sent = refusal === 'altered' ? 'is dropped without an error' : 'is refused';
  return {
    on: [on],
    what: `Expects and sends base64 text in the bytes field of a file. A proper file ${sent}.`,
    clause: '0.3§3.2.2, 0.3§3.2.3',
    rules: ['part/double-base64', ...rules],
    steps: { 'file up': refusal, 'file down': 'encoded twice' },
  };
}

const PYTHON_FILES = [
  base64InBytes('0.3 rest', 'InternalError'),
  base64InBytes('0.3 grpc', 'GrpcError', 'part/file-bytes-lost'),
];

export const PEERS: Peer[] = [
  {
    name: 'js',
    sdk: '@a2a-js/sdk',
    versions: VERSIONS,
    deviations: [
      NOT_FINAL,
      MAIN_URL_UNLISTED,
      {
        on: ALL_0_3,
        what: 'A delivery that carries `Authorization` lacks the token.',
        clause: '0.3§9.5',
        rules: ['push/token-missing'],
      },
    ],
  },
  { name: 'js-0.3', sdk: '@a2a-js/sdk', versions: ['0.3'], deviations: [IGNORES_PUSH_CREDENTIALS] },
  {
    name: 'python',
    sdk: 'Python a2a-sdk',
    versions: VERSIONS,
    deviations: [CONTINUES_WITHOUT_TASK, NOT_FINAL, MAIN_URL_UNLISTED, PUSHES_IN_1_0, ...PYTHON_FILES],
  },
  {
    name: 'python-1.1.2',
    sdk: 'Python a2a-sdk',
    versions: VERSIONS,
    deviations: [
      CONTINUES_WITHOUT_TASK,
      { ...IGNORES_PUSH_CREDENTIALS, on: ALL_1_0, clause: '§4.3.3', rules: ['push/auth-missing'] },
      {
        on: ['1.0 jsonrpc', '1.0 rest'],
        what: 'ListTasks gives `artifacts: []` although artifacts were not asked for.',
        clause: '§3.1.4',
        rules: ['list/artifacts-present'],
      },
      {
        on: ['1.0 rest'],
        what: 'Replies are `application/json` instead of `application/a2a+json`.',
        clause: '§11.1',
        rules: ['rest/content-type'],
      },
      NOT_FINAL,
      MAIN_URL_UNLISTED,
      IGNORES_PUSH_CREDENTIALS,
      PUSHES_IN_1_0,
      ...PYTHON_FILES,
      DELETE_WITHOUT_RESULT,
      {
        on: ['0.3 jsonrpc'],
        what: 'TaskNotFound and TaskNotCancelable are both reported as -32603.',
        clause: '0.3§8.2',
        steps: { 'unknown task': 'InternalError', 'late cancel': 'InternalError' },
      },
      {
        on: ['0.3 rest'],
        what: 'Has no route for deleting a push config.',
        clause: '0.3§7.8',
        steps: { 'push configs': 'created, found, 1 listed, HttpError, 1 listed' },
      },
    ],
  },
  {
    name: 'python-0.3',
    sdk: 'Python a2a-sdk',
    versions: ['0.3'],
    deviations: [
      IGNORES_PUSH_CREDENTIALS,
      ...PYTHON_FILES,
      DELETE_WITHOUT_RESULT,
      {
        on: ['0.3 rest'],
        what: 'Cannot list or delete push configs.',
        clause: '0.3§7.7, 0.3§7.8',
        steps: { 'push configs': 'created, found, InternalError, HttpError, InternalError' },
      },
      {
        on: ['0.3 grpc'],
        what: 'Cannot list or delete push configs.',
        clause: '0.3§7.7, 0.3§7.8',
        rules: ['capability/operation-missing'],
        steps: { 'push configs': 'created, found, MethodNotFoundError, MethodNotFoundError, MethodNotFoundError' },
      },
    ],
  },
  {
    name: 'go',
    sdk: 'a2a-go',
    versions: VERSIONS,
    deviations: [
      CONTINUES_WITHOUT_TASK,
      DELETE_WITHOUT_RESULT,
      MAIN_URL_UNLISTED,
      PUSHES_IN_1_0,
      { ...NOT_FINAL, on: ['0.3 rest', '0.3 grpc'], what: 'No status is ever marked `final`.' },
      {
        on: ['0.3 jsonrpc'],
        what: 'Successful replies are sent as `text/plain`.',
        clause: '0.3§3.2.1',
        rules: ['jsonrpc/content-type'],
      },
      base64InBytes('0.3 rest', 'altered', 'part/content-count', 'part/file-bytes-lost'),
      base64InBytes('0.3 grpc', 'InvalidParamsError', 'part/file-bytes-lost'),
      {
        on: ['0.3 jsonrpc'],
        what: 'An empty list of push configs is `null` instead of `[]`.',
        clause: '0.3§7.7',
        rules: ['data/wrong-type'],
        steps: { 'push configs': 'created, found, 1 listed, deleted, InvalidReplyError' },
      },
    ],
  },
];

export function interfacesOf(versions: readonly Version[]): { key: Interface; version: Version; binding: Binding }[] {
  return versions.flatMap((version) =>
    BINDINGS.map((binding) => ({ key: `${version} ${binding}` as const, version, binding })),
  );
}

export function deviationsOn(peer: Peer, key: Interface): Deviation[] {
  return peer.deviations.filter(({ on }) => on.includes(key));
}
