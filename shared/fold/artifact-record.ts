import type { Artifact, ArtifactUpdate, Part } from '../protocol/model';
import { isStopped, isTerminal, type State } from '../protocol/states';
import type { Source } from '../recording/frame';
import type { ArtifactView } from '../recording/views';
import { countUpTo, lastUpTo } from '../sorted';
import type { Lane } from './lane';
import { NO_PARTS, samePart, textOf, weightOf } from './parts';

/** How far back a lane that joins in the middle looks for the place of its first chunk. */
const OVERLAP_WINDOW = 256;

/** An artifact as one lane tells it, from its last replacement on. */
export interface ArtifactVersion {
  record: ArtifactRecord;
  /** Position in `record.versions`. */
  index: number;
  lane: Lane;
  header: Omit<Artifact, 'parts'>;
  parts: Part[];
  /** For each part, the event that brought it. */
  partEvents: number[];
  weight: number;
  /** Counts replacements, so that a lane which lags behind one cannot bring old content back. */
  generation: number;
  /** The state of the snapshot that it was copied from. Once the task has stopped, that is the agent's last word. */
  snapshotState: State | undefined;
  finished: boolean;
  /** Whether any of its chunks was marked as the last. */
  lastChunk: boolean;
  /** Built from updates rather than copied from a snapshot. */
  chunks: number;
}

/** One artifact of a task. Each lane builds its own version, and the best informed one is shown. */
export class ArtifactRecord {
  readonly versions: ArtifactVersion[] = [];
  readonly sources = new Set<Source>();
  orphanChunks = 0;
  replacements = 0;
  snapshot: ArtifactView['snapshot'];
  /** The version with the most chunks, which a later snapshot is compared with. */
  streamed: ArtifactVersion | undefined;
  private readonly byLane = new Map<Lane, ArtifactVersion>();
  private readonly shownLog: { event: number; version: ArtifactVersion }[] = [];

  constructor(
    /** Position among all artifacts of the recording. */
    readonly index: number,
    readonly id: string,
    readonly taskId: string,
    readonly firstEvent: number,
  ) {}

  get shown(): ArtifactVersion {
    return this.shownLog[this.shownLog.length - 1]!.version;
  }

  versionIn(lane: Lane): ArtifactVersion | undefined {
    return this.byLane.get(lane);
  }

  update(lane: Lane, update: ArtifactUpdate, event: number): ArtifactVersion {
    const { parts = NO_PARTS, artifactId, name, description, metadata, extensions } = update.artifact ?? {};
    let version = this.byLane.get(lane);
    if (update.append && (version ? this.orphanChunks > 0 : this.versions.length === 0)) this.orphanChunks++;
    if (!update.append) {
      if (version) this.replacements++;
      const generation = (version ?? this.shownAt(lane.openedAt))?.generation ?? 0;
      version = this.addVersion(lane, { artifactId }, generation + 1);
    } else version ??= this.joinMidway(lane, parts[0], artifactId);

    const { header } = version;
    if (name) header.name = name;
    if (description) header.description = description;
    if (extensions) header.extensions = extensions;
    if (metadata) header.metadata = Object.assign(header.metadata ?? Object.create(null), metadata);
    addParts(version, parts, event);
    version.chunks++;
    version.finished = update.lastChunk === true;
    version.lastChunk ||= version.finished;
    if (version.chunks > (this.streamed?.chunks ?? 0) || version.generation > this.streamed!.generation) {
      this.streamed = version;
    }
    this.offer(version, event);
    return version;
  }

  takeSnapshot(lane: Lane, artifact: Artifact, state: State, event: number): void {
    const settled = isStopped(state);
    const { parts = NO_PARTS, ...header } = artifact;
    const before = this.shownAt(event);
    const version = this.addVersion(lane, { ...header, metadata: header.metadata && { ...header.metadata } }, 1);
    addParts(version, parts, event);
    version.generation = before?.generation ?? 1;
    version.snapshotState = state;
    version.finished = settled || (before?.finished ?? false);
    if (settled && this.streamed) this.snapshot = sameContent(this.streamed, version) ? 'same' : 'different';
    this.offer(version, event);
  }

  /** The artifact as it was shown after an event. */
  at(event: number): Artifact | undefined {
    const version = this.shownAt(event);
    if (!version) return undefined;
    const count = countUpTo(version.partEvents, event, (partEvent) => partEvent);
    return { ...version.header, parts: version.parts.slice(0, count) };
  }

  private shownAt(event: number): ArtifactVersion | undefined {
    return lastUpTo(this.shownLog, event, (entry) => entry.event)?.version;
  }

  private addVersion(lane: Lane, header: ArtifactVersion['header'], generation: number): ArtifactVersion {
    const version: ArtifactVersion = {
      record: this,
      index: this.versions.length,
      lane,
      header,
      parts: [],
      partEvents: [],
      weight: 0,
      generation,
      snapshotState: undefined,
      finished: false,
      lastChunk: false,
      chunks: 0,
    };
    this.versions.push(version);
    this.byLane.set(lane, version);
    this.sources.add(lane.source);
    return version;
  }

  /** A lane that starts with an append builds on what is known, less what it is about to repeat. */
  private joinMidway(lane: Lane, first: Part | undefined, artifactId: string | undefined): ArtifactVersion {
    const known = this.shownAt(Infinity);
    const version = this.addVersion(lane, { artifactId, ...known?.header }, known?.generation ?? 1);
    if (!known) return version;
    let end = known.parts.length;
    if (first && (known.lane.closedAt > lane.openedAt || lane.source === 'push')) {
      const from = Math.max(0, end - OVERLAP_WINDOW);
      const overlap = known.parts.slice(from).findLastIndex((part) => samePart(part, first));
      if (overlap >= 0) end = from + overlap;
    }
    for (let i = 0; i < end; i++) addParts(version, [known.parts[i]!], known.partEvents[i]!);
    return version;
  }

  private offer(version: ArtifactVersion, event: number): void {
    const shown = this.shownLog[this.shownLog.length - 1]?.version;
    if (version !== shown && (!shown || outranks(version, shown))) this.shownLog.push({ event, version });
  }
}

function addParts(version: ArtifactVersion, parts: readonly Part[], event: number): void {
  for (const part of parts) {
    version.parts.push(part);
    version.partEvents.push(event);
    version.weight += weightOf(part);
  }
}

function outranks(version: ArtifactVersion, shown: ArtifactVersion): boolean {
  const later = version.lane === shown.lane || version.lane.openedAt > shown.lane.closedAt;
  if (isTerminal(shown.snapshotState) && version.lane.source === 'push') return false;
  if (later || isStopped(version.snapshotState)) return true;
  if (version.generation !== shown.generation) return version.generation > shown.generation;
  return version.weight > shown.weight;
}

function sameContent(a: ArtifactVersion, b: ArtifactVersion): boolean {
  return a.weight === b.weight && textOf(a.parts) === textOf(b.parts);
}
