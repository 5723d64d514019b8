import { z } from 'zod';
import { formatCount } from '../format';
import { isJsonObject } from '../json/json';
import { UserError } from '../user-error';
import { isCardText } from './is-card-text';
import { TRACE_LIMITS } from './limits';
import { checked, damaged, parsed } from './refusals';
import { MANIFEST, TRACE_FORMAT, TRACE_VERSION, type TraceInfo } from './trace';

export const aboutAgent = z.object({
  agent: z.string(),
  agentName: z.string(),
  title: z.string().optional(),
  card: z.string().refine(isCardText, 'it is not the text of a JSON object').optional(),
});

export const epochTime = z
  .string()
  .transform((text) => Date.parse(text))
  .pipe(z.number('it is not a date and time'));

const manifest = z.object({
  formatVersion: z.literal(TRACE_VERSION),
  createdBy: z.object({ name: z.string(), version: z.string() }),
  recordings: z
    .array(aboutAgent.extend({ startedAt: epochTime, card: z.int().or(aboutAgent.shape.card).optional() }))
    .min(1)
    .max(TRACE_LIMITS.recordings, `there are more than ${formatCount(TRACE_LIMITS.recordings)}`),
});

export function readManifest(text: string): { createdBy: string; recordings: TraceInfo[] } {
  const json = parsed(text, MANIFEST);
  if (!isJsonObject(json) || json.format !== TRACE_FORMAT) {
    throw new UserError(`is not a trace: its ${MANIFEST} belongs to some other format.`, 'usage');
  }
  if (typeof json.formatVersion === 'number' && json.formatVersion > TRACE_VERSION) {
    const versions = `is in trace format ${json.formatVersion}, and this A2A Lens reads up to ${TRACE_VERSION}`;
    throw new UserError(`${versions}. Open it with a newer version of A2A Lens.`, 'usage');
  }
  const { createdBy, recordings } = checked(manifest, json, MANIFEST);
  const withCards = recordings.map(({ card, ...info }) => {
    if (typeof card !== 'number') return { ...info, card };
    const shared = recordings[card]?.card;
    if (typeof shared !== 'string') throw damaged(MANIFEST, `recording ${card} has no card to share`);
    return { ...info, card: shared };
  });
  return { createdBy: `${createdBy.name} ${createdBy.version}`, recordings: withCards };
}
