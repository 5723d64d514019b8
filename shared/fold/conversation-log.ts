import type { Message, Part } from '../protocol/model';
import type { Turn } from '../recording/views';
import type { ArtifactRecord } from './artifact-record';
import type { Lane } from './lane';
import { NO_PARTS, sameParts } from './parts';
import type { Run, TimelineEvent } from './timeline';

/** How many earlier messages under the same id a new one is compared with. */
const MAX_NAMESAKES = 256;

export interface TurnRecord {
  event: TimelineEvent;
  role: Turn['role'];
  carrier: Turn['carrier'];
  messageId?: string;
  /** A turn's content is a message's parts, a run of status messages, or an artifact. */
  parts?: readonly Part[];
  run?: Run;
  artifact?: ArtifactRecord;
}

/** All that was said, once each, however many lanes and histories repeat it. */
export class ConversationLog {
  readonly turns: TurnRecord[] = [];
  private readonly said = new Map<string, { lane: Lane; parts: readonly Part[] }[]>();
  private readonly listedRuns = new Set<Run>();

  addMessage(event: TimelineEvent, message: Message | undefined, carrier: Turn['carrier'], sent = false): void {
    if (!message?.parts?.length || (this.isRepeat(event, message) && !sent)) return;
    const role = sent || (carrier === 'history' && message.role === 'ROLE_USER') ? 'user' : 'agent';
    const { run } = event;
    if (carrier === 'status' && event.kind === 'status' && run) {
      if (this.listedRuns.has(run)) return;
      this.listedRuns.add(run);
      this.turns.push({ event, role, carrier, run, messageId: message.messageId });
    } else this.turns.push({ event, role, carrier, parts: message.parts, messageId: message.messageId });
  }

  addArtifact(event: TimelineEvent, artifact: ArtifactRecord): void {
    this.turns.push({ event, role: 'agent', carrier: 'artifact', artifact });
  }

  /** Whether another message with other content has had this id. */
  contradicts({ messageId, parts = [] }: Message): boolean {
    const first = messageId ? this.said.get(messageId)?.[0] : undefined;
    return first !== undefined && !sameParts(first.parts, parts);
  }

  messageIds(): Iterable<string> {
    return this.said.keys();
  }

  private isRepeat(event: TimelineEvent, { messageId = '', parts = NO_PARTS as Part[] }: Message): boolean {
    const { lane } = event.exchange;
    const earlier = this.said.get(messageId);
    if (!earlier) {
      this.said.set(messageId, [{ lane, parts }]);
      return false;
    }
    // Some agents give every token of an answer the same id. Within one lane each of those is new.
    const sameLane = event.kind === 'status' && earlier[earlier.length - 1]!.lane === lane;
    if (!sameLane && earlier.slice(-MAX_NAMESAKES).some((entry) => sameParts(entry.parts, parts))) return true;
    earlier.push({ lane, parts });
    return false;
  }
}
