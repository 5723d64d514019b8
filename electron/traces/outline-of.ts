import { hash } from 'node:crypto';
import { toText } from '../../shared/bytes';
import type { ArtifactRecord } from '../../shared/fold/artifact-record';
import type { Run, TimelineEvent } from '../../shared/fold/timeline';
import { excerpt, formatCount } from '../../shared/format';
import { isJsonObject, parseJson, type Json } from '../../shared/json/json';
import { readJsonBody } from '../../shared/protocol/json-body';
import type { Content } from '../../shared/recording/views';
import type { Outline, Step } from '../../shared/traces/compare/comparison';
import { describeParts, describeRow } from '../../shared/views/describe-row';
import type { RecordingViews } from '../../shared/views/recording-views';
import type { Transfer } from './transfer';

const UUID = /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/gi;
const TIME = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d/;
/** Members of the protocol's own objects and of metadata. What a data part holds is compared as it is. */
const ID_OR_TIME = /(?:^|_|(?<=[a-z])(?=[A-Z]))(?:[iI]ds?|[tT]imestamp)$|[pP]ageToken$|^traceparent$/;
const WRAPPERS = ['result', 'task', 'message', 'msg', 'statusUpdate', 'artifactUpdate'];
/** A shorter id, such as `1`, would be found in any text. */
const SHORTEST_ID = 8;

/** What a recording says happened, in steps that two runs of the same agent share. */
export async function outlineOf(views: RecordingViews, transfer: Transfer): Promise<Outline> {
  const { fold } = views;
  const maker = new StepMaker(views);
  const steps: Step[] = [];
  for (const run of fold.timeline.runs.slice()) {
    for (const step of maker.stepsOf(run)) steps.push(step);
    if (run.index % 256 === 0) await transfer.advance(0);
  }
  // When a stream's events arrive is a matter of time too.
  return { steps, findings: fold.findings.all().filter(({ rule }) => rule !== 'stream/buffered') };
}

class StepMaker {
  private readonly artifactsAt = new Map<number, ArtifactRecord[]>();
  private readonly lastPolled = new Map<unknown, string>();

  constructor(private readonly views: RecordingViews) {
    for (const record of views.fold.artifacts) {
      const { firstEvent } = record;
      this.artifactsAt.getOrInsert(firstEvent, []).push(record);
    }
  }

  stepsOf(run: Run): Step[] {
    const event = run.events[0]!;
    const { exchange } = event;
    const { source } = exchange.request;
    if (event.mark || exchange.superseded || source === 'download' || source === 'auth') return [];
    const own = this.stepOf(event, run);
    // How many polls see a task unchanged depends on timing.
    const said = own && `${own.key}\n${own.content}`;
    const repeated = source === 'poll' && said === this.lastPolled.get(event.task);
    if (said && event.task) this.lastPolled.set(event.task, said);
    const artifacts = run.events.flatMap(({ index }) => this.artifactsAt.get(index) ?? []);
    return [...(own && !repeated ? [own] : []), ...artifacts.map((record) => this.artifactStep(record))];
  }

  private stepOf(event: TimelineEvent, run: Run): Step | undefined {
    const { kind, exchange, state, error, text, index } = event;
    const { contents } = this.views;
    const step = (name: string, title: string, ...content: string[]): Step => ({
      key: `${kind} ${name}`,
      label: kind === 'invalid' || kind === 'close' ? describeRow(event).label : kind,
      state,
      title: excerpt(title, 120),
      content: this.withoutIds(content.filter(Boolean).join('\n'), event),
      event: index,
    });
    switch (kind) {
      case 'request': {
        const { message, configuration, ...params } = exchange.call?.params ?? {};
        const operation = exchange.call?.operation ?? exchange.request.method;
        const { parts: _parts, ...envelope } = isJsonObject(message) ? message : {};
        const { taskPushNotificationConfig: _hook, ...settings } = isJsonObject(configuration) ? configuration : {};
        const { role: _role, ...rest } = { ...params, ...envelope, ...settings };
        const members = exchange.request.registers && !message ? '' : jsonText(rest);
        return step(
          operation,
          describeParts(event.parts) || operation,
          operation,
          this.textOf(contents.ofEvent(event)),
          members,
        );
      }
      case 'task':
      case 'status':
      case 'message': {
        const said = this.textOf(
          kind === 'status' && run.events.length > 1 ? contents.ofRun(run) : contents.ofEvent(event),
        );
        return step(
          state ?? '',
          said,
          state ? `state: ${state}` : '',
          said,
          jsonText({ metadata: this.metadataOf(event) }),
        );
      }
      case 'result':
        return step('', exchange.call?.operation ?? '', exchange.request.registers ? '' : jsonText(exchange.result));
      case 'error': {
        const { name = '', message = text ?? '' } = error ?? exchange.failure ?? {};
        return step(name, name || message, name, message);
      }
      case 'invalid':
        return step('', text ?? '', (text ?? '').replace(/\d+/g, 'N'));
      case 'close':
        return exchange.problem && step('', exchange.problem.message, exchange.problem.message);
      default:
        return undefined;
    }
  }

  /** An artifact is one step, where it first appears, with all that its chunks add up to. */
  private artifactStep({ shown, firstEvent }: ArtifactRecord): Step {
    const { name = '', ...header } = shown.header;
    const content = [name && `name: ${name}`, jsonText(header), this.textOf(this.views.contents.ofArtifact(shown))];
    const event = this.views.fold.timeline.events[firstEvent]!;
    return {
      key: `artifact ${this.withoutIds(name, event)}`,
      label: 'artifact',
      title: excerpt([name, describeParts(shown.parts)].filter(Boolean).join(' · '), 120),
      content: this.withoutIds(content.filter(Boolean).join('\n'), event),
      event: firstEvent,
    };
  }

  private textOf(contents: Content[]): string {
    return contents
      .map(({ ref, kind, mediaType, filename, url, size }) => {
        const bytes = this.views.contents.read(ref, 0, size);
        // Only 1.0 can give a text or data part a media type, so the usual ones say nothing.
        const typed = kind === 'raw' || kind === 'url' || !/^(?:text\/plain|application\/json)$/.test(mediaType ?? '');
        const about = [filename, typed && mediaType].filter(Boolean).join(', ');
        const start = about && `[${about}]\n`;
        if (kind === 'url') return start + url;
        if (kind === 'text') return start + toText(bytes);
        if (kind === 'data') return start + JSON.stringify(sorted(parseJson(toText(bytes))), null, 2);
        return `${start}${formatCount(size, 'byte')}, SHA-256 ${hash('sha256', bytes)}`;
      })
      .join('\n');
  }

  /** The fold keeps no event's metadata, so it is read from the JSON again. */
  private metadataOf(event: TimelineEvent): Json | undefined {
    const { contents } = this.views;
    const content = contents.jsonOf(event);
    const text = content ? toText(contents.read(content.ref, 0, content.size)) : '';
    let json = text.includes('"metadata"') ? readJsonBody(text).json : undefined;
    for (const wrapper of WRAPPERS) if (isJsonObject(json) && isJsonObject(json[wrapper])) json = json[wrapper];
    return isJsonObject(json) ? json.metadata : undefined;
  }

  private withoutIds(text: string, event: TimelineEvent): string {
    const task = event.task ?? event.exchange.task;
    return [task?.id, task?.contextId]
      .reduce<string>((rest, id) => (id && id.length >= SHORTEST_ID ? rest.replaceAll(id, '<id>') : rest), text)
      .replace(UUID, '<id>');
  }
}

/** Empty where nothing is left to compare. */
function jsonText(value: unknown): string {
  const kept = sorted(
    value,
    (name, member) => !ID_OR_TIME.test(name) && !(typeof member === 'string' && TIME.test(member)),
  );
  const text = JSON.stringify(kept, null, 2) ?? '';
  return /^[\s{}[\]]*$/.test(text) ? '' : text;
}

/** Protobuf keeps no order among the members of an object, and cannot tell an empty member from an absent one. */
function sorted(value: unknown, keep?: (name: string, member: unknown) => boolean): unknown {
  if (Array.isArray(value)) return value.map((item) => sorted(item, keep));
  if (!isJsonObject(value)) return value;
  const members = Object.entries(value)
    .filter(([name, member]) => keep?.(name, member) ?? true)
    .map(([name, member]) => [name, sorted(member, name === 'data' ? undefined : keep)] as const)
    .filter(([, member]) => !keep || !isEmpty(member));
  return Object.fromEntries(members.sort(([a], [b]) => (a < b ? -1 : 1)));
}

function isEmpty(value: unknown): boolean {
  return (
    value === undefined ||
    value === '' ||
    ((Array.isArray(value) || isJsonObject(value)) && Object.keys(value).length === 0)
  );
}
