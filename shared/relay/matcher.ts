import { formatCount } from '../format';
import { interfaceLabel, sendsMessage, type Operation } from '../protocol/wire';
import type { Subject } from './call-subject';
import { interfacesOf, type RecordedCall } from './replay-script';
import type { Interface } from './views';

type Step = RecordedCall & { order: number };

export interface Asked extends Interface, Subject {
  operation: Operation;
}

export type Match = { call: Step; note: string } | { error: string; reason: string };

interface Conversation {
  calls: Step[];
  turns: Step[];
  /** The latest message that was answered, and the latest call of any kind that changed something. */
  turn?: Step;
  change?: Step;
  /** The latest answer to each kind of question since then. */
  answered: Map<string, Step>;
}

const changes = ({ operation }: { operation: Operation }): boolean => /^(?:Send|Cancel|Create|Delete)/.test(operation);
const speaksAlike = (a: Interface, b: Interface): boolean => a.binding === b.binding && a.version === b.version;
const listOf = (words: string[]): string => [...new Set(words)].join(', ');
const unsupported = (reason: string): Match => ({ error: 'UnsupportedOperationError', reason });

/** Chooses the recorded call that answers a request, by its operation and its place in the conversation. */
export class Matcher {
  private readonly calls: Step[];
  private readonly conversations = new Map<Step, Conversation>();
  /** By task id and by context id. */
  private readonly byId = new Map<string, Conversation>();
  /** Contexts that the replay's clients named themselves. */
  private readonly aliases = new Map<string, Conversation>();
  /** The calls that concern no task, such as ListTasks. */
  private readonly general = newConversation();
  private readonly openers: Step[];
  private readonly interfaces: Interface[];
  private lastOpener: Step | undefined;

  constructor(recorded: readonly RecordedCall[]) {
    const calls = (this.calls = recorded.map((call, order) => ({ ...call, order })));
    for (const call of calls) {
      const ids = [call.asked.taskId, call.taskId, call.asked.contextId, call.contextId].flatMap((id) => id || []);
      const known = ids.map((id) => this.byId.get(id)).find(Boolean);
      const conversation = known ?? (ids.length > 0 || sendsMessage(call.operation) ? newConversation() : this.general);
      for (const id of ids) this.byId.getOrInsert(id, conversation);
      conversation.calls.push(call);
      if (sendsMessage(call.operation)) conversation.turns.push(call);
      this.conversations.set(call, conversation);
    }
    this.openers = calls.filter((call) => this.conversations.get(call)!.turns[0] === call);
    this.interfaces = interfacesOf(calls);
  }

  match(asked: Asked): Match {
    const { interfaces } = this;
    if (!interfaces.some((recorded) => speaksAlike(recorded, asked))) {
      const reason = `It was recorded on ${listOf(interfaces.map(interfaceLabel))}, and this request is ${interfaceLabel(asked)}.`;
      const sameBinding = interfaces.some(({ binding }) => binding === asked.binding);
      return sameBinding && asked.version === '1.0'
        ? { error: 'VersionNotSupportedError', reason }
        : unsupported(reason);
    }
    const fits = (call: Step): boolean => call.operation === asked.operation && speaksAlike(call, asked);
    if (!this.calls.some(fits)) {
      const held = this.calls.filter((call) => speaksAlike(call, asked)).map(({ operation }) => operation);
      return unsupported(`It holds no ${asked.operation} call, only ${listOf(held)}.`);
    }
    const { taskId, contextId = '' } = asked;
    if (taskId && !this.byId.has(taskId)) {
      return { error: 'TaskNotFoundError', reason: `It holds no task with the id ${taskId}.` };
    }
    const conversation = this.byId.get(taskId ?? contextId) ?? this.aliases.get(contextId);
    if (!sendsMessage(asked.operation)) return this.lookUp(conversation ?? this.general, asked, fits);
    return conversation ? this.carryOn(conversation, asked, fits) : this.open(asked, fits);
  }

  /** A message that names nothing known starts a conversation: the one that began with it, or else the next. */
  private open(asked: Asked, fits: (call: Step) => boolean): Match {
    const openers = this.openers.filter(fits);
    const equal = openers.filter((call) => call.asked.content === asked.content);
    const candidates = equal.length > 0 ? equal : openers;
    const call = nextAfter(candidates, this.lastOpener) ?? candidates[0];
    if (!call) return unsupported(`None of its conversations begins with ${asked.operation}.`);
    this.lastOpener = call;
    this.general.answered.clear();
    if (asked.contextId) this.aliases.set(asked.contextId, this.conversations.get(call)!);
    return this.takeTurn(call, asked);
  }

  private carryOn(conversation: Conversation, asked: Asked, fits: (call: Step) => boolean): Match {
    const { turns, turn } = conversation;
    // An equal message finds its own turn, so that a retry or a second client does not lose the place.
    const equal = turns.filter((call) => fits(call) && call.asked.content === asked.content);
    const continuing = equal.filter((call) => !asked.taskId || call.asked.taskId === asked.taskId);
    const next = nextAfter(turns, turn ?? (asked.taskId && !turns[0]?.asked.taskId ? turns[0] : undefined));
    const call = nextAfter(continuing, turn) ?? continuing[0] ?? next;
    if (call && fits(call)) return this.takeTurn(call, asked);
    if (call)
      return unsupported(`Turn ${turns.indexOf(call) + 1} of this conversation was recorded as ${call.operation}.`);
    return unsupported(`This conversation was recorded with ${formatCount(turns.length, 'message')}, and has no more.`);
  }

  private takeTurn(call: Step, asked: Asked): Match {
    const conversation = this.conversations.get(call)!;
    conversation.turn = conversation.change = call;
    conversation.answered.clear();
    const { turns } = conversation;
    const differs = call.asked.content === asked.content ? '' : ', recorded for another message';
    return { call, note: `Turn ${turns.indexOf(call) + 1} of ${turns.length}${differs}` };
  }

  /** Repeated questions get the recorded answers in order and then the last one again, but none from a later turn. */
  private lookUp(conversation: Conversation, asked: Asked, fits: (call: Step) => boolean): Match {
    const { calls, turns, turn, change, answered } = conversation;
    const equal = calls.filter(
      (call) => fits(call) && call.asked.taskId === asked.taskId && call.asked.content === asked.content,
    );
    // A poll before a cancellation must not be answered with one from after it.
    const sinceChange = changes(asked) ? [] : between(equal, change, nextAfter(calls.filter(changes), change));
    const candidates = sinceChange.length > 0 ? sinceChange : between(equal, turn, turn && nextAfter(turns, turn));
    const key = [asked.operation, asked.taskId, asked.content].join('\0');
    const fresh = nextAfter(candidates, answered.get(key));
    const call = fresh ?? candidates.at(-1);
    if (!call) return unsupported(`It holds no such ${asked.operation} call at this point of the conversation.`);
    answered.set(key, call);
    if (changes(call)) conversation.change = call;
    const note = `Answer ${candidates.indexOf(call) + 1} of ${candidates.length}${fresh ? '' : ', again'}`;
    return { call, note };
  }
}

function newConversation(): Conversation {
  return { calls: [], turns: [], answered: new Map() };
}

function nextAfter(calls: readonly Step[], after: Step | undefined): Step | undefined {
  return calls.find(({ order }) => order > (after?.order ?? -1));
}

function between(calls: Step[], from: Step | undefined, to: Step | undefined): Step[] {
  return calls.filter(({ order }) => order > (from?.order ?? -1) && order < (to?.order ?? Infinity));
}
