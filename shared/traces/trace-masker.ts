import { maskFields, urlFields } from '../masking/credential-fields';
import { createFrameMasker } from '../masking/frame-masker';
import type { MaskReport } from '../masking/mask-report';
import type { SecretSet } from '../masking/secret-set';
import type { Frame } from '../recording/frame';
import { isCardText } from './is-card-text';
import type { TraceInfo } from './trace';

export interface TraceMasker {
  /** The frames that are ready. `last` lets go of all that was held back. */
  mask(frames: readonly Frame[], last: boolean): Frame[];
  report(): MaskReport;
}

/** Masks one recording without changing the order of its frames, on which findings depend. */
export function createTraceMasker(secrets: SecretSet): TraceMasker {
  const masker = createFrameMasker(secrets);
  const places = new Map<number, { taken: number; waiting: number[] }>();
  const ready = new Map<number, Frame>();
  let received = 0;
  let given = 0;
  return {
    report: masker.report,
    mask(frames, last) {
      for (const { exchange } of frames) {
        places.getOrInsert(exchange, { taken: 0, waiting: [] }).waiting.push(received++);
      }
      for (const frame of [...masker.mask(frames), ...(last ? masker.flush() : [])]) {
        const own = places.get(frame.exchange)!;
        ready.set(own.waiting[own.taken++]!, maskNotes(frame, secrets));
        if (own.taken === own.waiting.length) places.delete(frame.exchange);
      }
      const released: Frame[] = [];
      for (let frame; (frame = ready.get(given)); ready.delete(given++)) released.push(frame);
      return released;
    },
  };
}

/** What A2A Lens noted beside the traffic can name a host that the user wants hidden. */
function maskNotes(frame: Frame, secrets: SecretSet): Frame {
  if (frame.kind === 'head') {
    const { tls, remoteAddress } = frame.meta;
    const masked = { ...maskMembers({ remoteAddress }, secrets), tls: tls && maskMembers(tls, secrets) };
    return { ...frame, meta: { ...frame.meta, ...masked } };
  }
  if (frame.kind !== 'request' || !frame.meta.push) return frame;
  return { ...frame, meta: { ...frame.meta, push: maskMembers(frame.meta.push, secrets) } };
}

export function maskInfo(info: TraceInfo, secrets: SecretSet): TraceInfo {
  const masked = maskMembers({ ...info, agent: maskFields(info.agent, urlFields(info.agent)) }, secrets);
  // A text to mask can take quotation marks with it.
  return masked.card === undefined || isCardText(masked.card) ? masked : { ...masked, card: undefined };
}

function maskMembers<Members extends object>(members: Members, secrets: SecretSet): Members {
  return Object.fromEntries(
    Object.entries(members).map(([name, value]) => [name, typeof value === 'string' ? secrets.maskText(value) : value]),
  ) as Members;
}
