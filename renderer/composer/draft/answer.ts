import { sendsMessage } from '../../../shared/protocol/wire';
import type { Overview } from '../../../shared/recording/views';
import { withoutMessageKeys } from './call-request';
import { continuationOf, type Thread } from './continuation';
import { type Draft } from './draft';
import { withParam } from './params';
import { PARTS } from './parts';

/** An answer is written apart from the message that led to the question, which may be a saved request. */
export interface Answerable extends Thread {
  draft: Draft;
  /** The params of the answer. Absent once the user has changed the message itself, which is then what is sent. */
  answer?: string;
}

export function blankAnswer(draft: Draft): string | undefined {
  if (!sendsMessage(draft.operation)) return undefined;
  return withParam(withoutMessageKeys(draft, ['messageId']), PARTS, [{ text: '' }]).params;
}

export function isAnswering(data: Answerable, overview: Overview | undefined): boolean {
  return data.answer !== undefined && continuationOf(data.draft, data, overview).task?.state === 'input-required';
}

/** What the composer shows, and Send sends. */
export function shownDraft(data: Answerable, overview: Overview | undefined): Draft {
  return isAnswering(data, overview) ? { ...data.draft, params: data.answer! } : data.draft;
}

export function withShownDraft(
  data: Answerable,
  overview: Overview | undefined,
  shown: Draft,
): Pick<Answerable, 'draft' | 'answer'> {
  const { params } = data.draft;
  if (!sendsMessage(shown.operation)) return { draft: shown, answer: data.answer };
  if (isAnswering(data, overview)) return { draft: { ...shown, params }, answer: shown.params };
  return { draft: shown, answer: shown.params === params ? data.answer : undefined };
}
