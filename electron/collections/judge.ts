import type { Checked } from '../../shared/collections/checks';
import { expectations, type RequestFile } from '../../shared/collections/file-schemas';
import { readYaml } from '../../shared/collections/read-yaml';
import { inherit } from '../../shared/collections/request-file';
import { Filler, mapStrings } from '../../shared/collections/variables';
import { parseJson, type JsonObject } from '../../shared/json/json';
import type { Outcome } from '../../shared/recording/views';
import { UserError } from '../../shared/user-error';
import type { Core } from '../engine/core';
import { checkInThread } from './check-threads';
import type { Resolver } from './resolver';

export type Rules = Pick<RequestFile, 'expect' | 'capture' | 'disconnectAfter' | 'variables'> & { mute?: string[] };

export interface Judgement extends Checked {
  outcome: Outcome;
}

const MAX_GROUPS = 200;

/** A request's checks with what they inherit, their variables filled in and their schema file read. */
export async function rulesOf(resolver: Resolver, folder: string, own: Rules): Promise<Rules> {
  const { collection } = resolver;
  const { expect: { values = {}, dataSchema, textMatches, ...rest } = {} } = inherit(collection.levels(folder), own);
  const filler = new Filler(await resolver.scope(folder, own));
  const { maskText } = resolver.core.secrets;
  // Masking cannot see a secret once it is escaped. RegExp.escape would spell letters in hex, and reports show this.
  const literally = (value: string): string => maskText(value).replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
  const expect = expectations.parse({
    ...filler.texts(rest),
    textMatches: textMatches?.map((pattern) => filler.text(pattern, literally)),
    values: Object.fromEntries(
      Object.entries(values).map(([path, value]) => [filler.text(path, maskText), filler.json(value)]),
    ),
    dataSchema:
      typeof dataSchema === 'string' ? readYaml(collection.readText(dataSchema), dataSchema).json : dataSchema,
  });
  filler.assertResolved();
  return { ...own, expect, mute: collection.settings().mute };
}

/** Makes the checks for a call that has ended. */
export async function judge(
  core: Core,
  recordingId: string,
  exchange: number,
  rules: Rules,
  signal?: AbortSignal,
): Promise<Judgement> {
  const { expect = {}, capture = {}, mute = [] } = rules;
  // V8 aborts the process, rather than throw, when a pattern's groups are nested too deeply to compile.
  const { textMatches, dataSchema, values = {} } = expect;
  mapStrings([textMatches, dataSchema, Object.keys(values), capture], (pattern) => {
    if (pattern.split('(').length <= MAX_GROUPS) return;
    throw new UserError(`A pattern in its checks has more than ${MAX_GROUPS} groups.`, 'usage');
  });
  const heard = ({ rule }: { rule?: unknown }): boolean => !mute.includes(String(rule));
  const whole = await core.recorder.outcome(recordingId, exchange);
  const outcome = { ...whole, findings: whole.findings.filter(heard) };
  let json = await core.recorder.outcomeJson(recordingId, exchange);
  if (outcome.findings.length < whole.findings.length) {
    const printed = parseJson(json) as JsonObject;
    json = JSON.stringify({ ...printed, findings: (printed.findings as JsonObject[]).filter(heard) });
  }
  const job = {
    outcome,
    json,
    // The reply is masked, so a secret in a check must be too, which also keeps it out of reports.
    expect: JSON.stringify(mapStrings(expect, core.secrets.maskText)),
    capture,
    hangsUp: rules.disconnectAfter !== undefined,
  };
  return { ...(await checkInThread(job, signal)), outcome };
}
