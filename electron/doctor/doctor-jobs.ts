import { toText } from '../../shared/bytes';
import { diagnoseCall } from '../../shared/doctor/diagnose-call';
import type { Diagnosis } from '../../shared/doctor/diagnosis';
import { evidenceOf } from '../../shared/doctor/evidence';
import type { RecordingSummary } from '../../shared/recording/views';
import type { RuleId } from '../../shared/rules/finding';
import { summarize } from '../../shared/views/summary';
import type { JobContext } from '../recorder/jobs';
import { MUTED_RULES, parseMutedRules } from './muted-rules';

const BODY_START_BYTES = 2000;
/** A line of history is counted anew by folding its recording, so that is done for the latest small ones. */
const RECOUNT = { recordings: 200, bytes: 2 ** 20 };

export interface DoctorJobs {
  diagnose(recordingId: string): (Diagnosis & { exchange: number }) | undefined;
  /** Mutes rules in one recording for as long as this process holds it. */
  muteIn(recordingId: string, rules: RuleId[]): void;
  /** Returns the recordings whose findings may have changed. */
  setMuted(agent: string, rule: RuleId, muted: boolean): RecordingSummary[];
}

export function jobs({ library }: JobContext): DoctorJobs {
  return {
    diagnose(recordingId) {
      const { fold, contents } = library.get(recordingId).views;
      const evidence = evidenceOf(fold, (exchange) => {
        const { ref, size } = contents.ofResponseBody(exchange);
        return toText(contents.read(ref, 0, Math.min(size, BODY_START_BYTES)));
      });
      const diagnosis = evidence && diagnoseCall(evidence);
      return diagnosis && { ...diagnosis, exchange: evidence.exchange.index };
    },

    muteIn(recordingId, rules) {
      const { findings } = library.get(recordingId).fold;
      findings.mute([...findings.muted, ...rules]);
    },

    setMuted(agent, rule, muted) {
      const { store } = library;
      const others = parseMutedRules(store.getDocument(MUTED_RULES, agent)).filter((other) => other !== rule);
      store.putDocument(MUTED_RULES, agent, JSON.stringify(muted ? [...others, rule] : others));
      const { items } = store.history.list({ agent, search: rule, offset: 0, limit: RECOUNT.recordings });
      const listed = items.filter(({ bytes }) => bytes <= RECOUNT.bytes).map(({ id }) => id);
      return [...new Set([...library.loadedOf(agent), ...listed])].map((id) => {
        const recording = library.get(id);
        recording.applyMutes();
        const summary = summarize(recording.fold, recording.pinned);
        if (summary.status !== 'live') recording.saveSummary(summary);
        return summary;
      });
    },
  };
}
