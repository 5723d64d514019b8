import type { Fold } from '../fold/fold';
import { parseJson, type JsonObject } from '../json/json';
import { outcomeJson } from '../views/outcome';
import { requestGroupsOf } from './select-exchanges';

/** What `--json` printed for the call. Of several calls it gives the last, with every task and all findings. */
export function recordingJson(fold: Fold): string {
  const groups = requestGroupsOf(fold);
  if (groups.length <= 1) return outcomeJson(fold, 0);
  const last = parseJson(outcomeJson(fold, groups.at(-1)!.first.index)) as JsonObject;
  return JSON.stringify({
    task: fold.task?.at(Infinity),
    ...last,
    tasks: [...fold.tasks.values()].map((task) => task.at(Infinity)),
    findings: fold.findings.all().map(({ event: _event, ...finding }) => finding),
  });
}
