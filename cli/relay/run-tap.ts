import type { Core } from '../../electron/engine/core';
import { recorderJobs } from '../../electron/recorder/recorder';
import type { RelayJobs } from '../../electron/relay/relay-jobs';
import { Tap } from '../../electron/relay/tap';
import { timeLimit } from '../../electron/system/time-limit';
import { checkWritable } from '../../electron/system/write-atomically';
import { formatClock, formatCount, formatDuration } from '../../shared/format';
import { interfaceLabel } from '../../shared/protocol/wire';
import type { TappedCall } from '../../shared/relay/views';
import type { Finding } from '../../shared/rules/finding';
import { applyAuthOptions, type AuthOptions } from '../auth-options';
import type { MuteOptions } from '../mute-option';
import type { RequestOptions } from '../options';
import { findingsJson, inert, print, printFindings, printNote, styled } from '../output';
import { withCore } from '../with-core';
import { announceAndWait, IN_WORKER } from './serving';

export interface TapOptions extends RequestOptions, AuthOptions, MuteOptions {
  port?: number;
  trace?: string;
}

export function runTap(address: string, options: TapOptions): Promise<void> {
  return withCore(async (core, interrupted) => {
    const { header: headers, timeout, port, trace, json = false } = options;
    if (trace) await checkWritable(trace);
    await applyAuthOptions(core, address, options, interrupted);
    const signal = timeout ? AbortSignal.any([interrupted, timeLimit(timeout)]) : interrupted;
    const agent = await core.agents.resolve(address, { headers, signal });
    const tap = await Tap.start(core, agent, { port, withCertificate: options.cert !== undefined });
    const log = new CallLog(core, json, options.mute);
    tap.onCall = (recordingId, exchange) => log.add(recordingId, exchange);
    core.on('notice', ({ message }) => printNote('warning', message));

    await announceAndWait(tap.status, `Tapping ${tap.status.agentName} at ${tap.status.agent}.`, interrupted);
    await tap.close();
    await log.finish();
    if (trace) await saveTrace(core, [...tap.recordings.ids], trace);
  }, IN_WORKER);
}

async function saveTrace(core: Core, recordingIds: string[], path: string): Promise<void> {
  if (recordingIds.length === 0) return printNote('warning', `No call passed the tap, so ${path} was not written.`);
  const { exportTrace } = await import('../../electron/traces/traces');
  printNote('info', `Writing ${formatCount(recordingIds.length, 'recording')} to ${path}…`);
  await exportTrace(core, { recordingIds, path });
}

/** Prints each call as it ends, and each finding the first time. As JSON, all comes at the end. */
class CallLog {
  private readonly calls: TappedCall[] = [];
  /** By rule and message, then by recording and place. */
  private readonly findings = new Map<string, Map<string, Finding>>();
  private printing = Promise.resolve();

  constructor(
    private readonly core: Core,
    private readonly json: boolean,
    private readonly muted: readonly string[] = [],
  ) {}

  add(recordingId: string, exchange: number): void {
    // A recording that cannot be stored has been reported by a notice.
    const read = this.read(recordingId, exchange).catch(() => undefined);
    this.printing = this.printing.then(() => read).then((found) => found && this.report(...found));
  }

  async finish(): Promise<void> {
    await this.printing;
    if (!this.json) return;
    const findings = [...this.findings.values()].map((each) =>
      [...each.values()].reduce((sum, finding) => ({ ...sum, count: sum.count + finding.count })),
    );
    const calls = this.calls.map(({ recordingId: _id, exchange: _exchange, event: _event, ...call }) => call);
    print(JSON.stringify({ calls, findings: findingsJson(findings) }));
  }

  private async read(recordingId: string, exchange: number): Promise<[TappedCall, Finding[]] | undefined> {
    const { recorder, recordings } = this.core;
    await recordings.working(recordingId)?.flush();
    const [call, findings] = await Promise.all([
      recorderJobs<RelayJobs>(recorder, 'relay').tappedCall(recordingId, exchange),
      recorder.findings(recordingId),
    ]);
    return call && [call, findings];
  }

  private report(call: TappedCall, findings: Finding[]): void {
    const fresh = findings.filter((finding) => {
      if (this.muted.includes(finding.rule)) return false;
      const key = `${finding.rule} ${finding.message}`;
      const known = this.findings.has(key);
      const places = this.findings.getOrInsert(key, new Map());
      if (this.json) places.set(`${call.recordingId} ${finding.pointer}`, finding);
      return !known;
    });
    if (this.json) return void this.calls.push(call);
    print(lineFor(call));
    printFindings(fresh);
  }
}

function lineFor(call: TappedCall): string {
  const { startedAt, endedAt = startedAt, operation = 'unknown method', text, taskId } = call;
  const result = inert([call.state, call.outcome].filter(Boolean).join(', '));
  const details = [
    interfaceLabel(call),
    call.events > 1 && formatCount(call.events, 'event'),
    formatDuration(endedAt - startedAt),
    taskId && `task ${taskId}`,
  ];
  return [
    styled('dim', formatClock(startedAt)),
    styled('bold', operation),
    text && `“${inert(text)}”`,
    `→ ${call.failed ? styled('red', result) : result}`,
    styled('dim', `(${inert(details.filter(Boolean).join(' · '))})`),
  ]
    .filter(Boolean)
    .join(' ');
}
