import { z } from 'zod';
import type { AuthConfig } from '../auth/auth-config';
import type { Problem } from '../collections/problem';
import type { CheckResult, RequestResult } from '../collections/run-results';
import type { Operation } from '../protocol/wire';
import { callRequest, type CallRequest } from './calls';
import { method } from './method';

/** A folder or request. Paths start at the collection's folder, and have forward slashes. */
export interface Item {
  path: string;
  name: string;
  kind: 'folder' | 'request';
  operation?: Operation;
  problem?: Problem;
}

export interface CollectionView {
  /** Its folder, which identifies it. */
  root: string;
  name: string;
  /** Each folder is followed by what it holds, in the order of a run. */
  items: Item[];
  environments: Item[];
  /** Why it could not be opened. */
  problem?: Problem;
}

/** A request as a tab edits it. Attachments are inline, and nothing inherited is in it. */
export interface OpenedRequest {
  name: string;
  call: CallRequest;
  /** JSON text of `expect` and `capture`. */
  checks: string;
  /** The file as it was read. A save is refused if the file has changed since. */
  text: string;
  /** Of `call` and `checks`. A new name, place or comment leaves it the same. */
  digest: string;
  /** The address of the agent that it would call now, or '' when that cannot be told. */
  agent: string;
}

export interface VariableView {
  name: string;
  /** Never a secret's. */
  value?: string;
  source: string;
  secret: boolean;
  /** The environment variable that a secret is read from. */
  variable?: string;
  set: boolean;
}

/** A secret's value, or else the name of the environment variable that holds it. */
export interface SecretSource {
  value?: string;
  variable?: string;
}

/** The secrets that a save made of typed credentials. `unset` are those for which it had only a mask, or nothing. */
export interface MadeSecrets {
  secrets: string[];
  unset: string[];
}

/** `from` is the file that sets it. */
export interface InheritedView {
  auth?: { type: AuthConfig['type']; from: string };
  headers: { name: string; from: string }[];
}

export interface Imported {
  root: string;
  requests: number;
  leftOut: string[];
}

const collection = z.object({ root: z.string() });
const item = collection.extend({ path: z.string() });
const scoped = item.extend({ environment: z.string().optional() });
const name = z.string().trim().min(1).max(200);
/** An empty `call.agent` stands for the one that the file has or inherits. */
const edited = { call: callRequest, checks: z.string() };

export const collectionsApi = {
  list: method(z.void()).returns<CollectionView[]>(),
  /** Opens the collection that a folder is in. A folder that is in none becomes one. */
  open: method(z.object({ folder: z.string() })).returns<string>(),
  /** Makes a collection in the default location. */
  create: method(z.object({ name, agent: z.string().optional() })).returns<string>(),
  /** Its files stay. */
  close: method(collection).returns(),

  read: method(scoped).returns<OpenedRequest>(),
  /** Rejects with the code `clash` if the file is no longer `text`. */
  save: method(scoped.extend({ ...edited, text: z.string() })).returns<MadeSecrets>(),
  /** Adds a request to the folder at `path`. */
  add: method(scoped.extend({ ...edited, name })).returns<MadeSecrets & { path: string }>(),
  /** Adds a folder with every request of a recording's conversation, with their ids chained. */
  addConversation: method(scoped.extend({ name, recordingId: z.string() })).returns<MadeSecrets & { path: string }>(),
  addFolder: method(item.extend({ name })).returns<string>(),
  addEnvironment: method(collection.extend({ name })).returns<string>(),
  /** The YAML of a request or environment, or of the settings of a folder or (at '') the collection. */
  readSource: method(item).returns<{ path: string; text: string }>(),
  saveSource: method(scoped.extend({ text: z.string(), base: z.string() })).returns<MadeSecrets & { text: string }>(),
  /** Each gives the new path. */
  rename: method(item.extend({ name })).returns<string>(),
  duplicate: method(item).returns<string>(),
  move: method(item.extend({ folder: z.string(), before: z.string().optional() })).returns<string>(),
  /** Gives the ticket for `restore`. */
  remove: method(item).returns<string>(),
  restore: method(item.extend({ ticket: z.uuid() })).returns(),

  inherited: method(item).returns<InheritedView>(),
  variables: method(scoped).returns<VariableView[]>(),
  /** Where a secret's value would be kept. Asking opens the keychain. */
  secretStorage: method(z.void()).returns<'keychain' | 'memory'>(),
  /** With neither a value nor a variable, it is deleted. */
  setSecret: method(scoped.extend({ name, value: z.string().optional(), variable: z.string().optional() })).returns(),
  /** Answers a refusal with the code `collection-consent`. */
  allowOrigin: method(collection.extend({ origin: z.string() })).returns(),
  /** The call with what it inherits, and its variables filled in. Without a path it inherits nothing. */
  resolve: method(scoped.extend({ call: callRequest })).returns<CallRequest>(),
  /** Makes the checks and captures for a call that was sent from a tab. Undefined while it runs. */
  check: method(scoped.partial().extend({ checks: z.string(), recordingId: z.string(), exchange: z.number() })).returns<
    CheckResult[] | undefined
  >(),

  /** Resolves at the end. Results come as `runProgressed`. */
  run: method(scoped.extend({ runId: z.string(), matrix: z.boolean() })).returns(),
  stopRun: method(z.object({ runId: z.string() })).returns(),
  report: method(z.object({ runId: z.string(), format: z.enum(['junit', 'json']) })).returns<string>(),

  export: method(scoped.extend({ format: z.enum(['lens', 'postman']) })).returns<{ text: string; leftOut: string[] }>(),
  /** Reads a file of either format into a new collection in the default location. */
  import: method(z.object({ file: z.string() })).returns<Imported>(),
  readCurl: method(z.object({ command: z.string() })).returns<{ call: CallRequest; leftOut: string[] }>(),
};

export interface CollectionEvents {
  /** Its files, its secrets or its captured values changed, or it was opened or closed. */
  collectionChanged: { root: string };
  /** `result` has just ended, and `running` is under way. */
  runProgressed: { runId: string; total: number; result?: RequestResult; running?: string };
}
