import { appended, chunk, status, task } from '../support/payloads';

const WORDS = 'the quick survey of a long ridge trail shows water at dawn and a steep descent by noon'.split(' ');
const word = (i: number) => `${WORDS[(i * 7) % WORDS.length]} `;

/** The events between a stream's opening Task and its closing status, by the shape that a prompt names. */
export const SHAPES: Record<string, (i: number, count: number) => object> = {
  chunks: (i, count) => (i === 0 ? chunk(word(i)) : appended(word(i), i === count - 1 ? { lastChunk: true } : {})),
  statuses: (i) => status('working', word(i)),
  artifacts: (i) => chunk(word(i), { lastChunk: true }, `artifact-${i}`),
};

/** A prompt is a shape and a count, such as `chunks 100000`. With `apart`, each event is written on its own. */
export function* eventsFor(prompt: string) {
  const [shape, count] = prompt.split(' ');
  yield task('working');
  for (let i = 0; i < Number(count); i++) yield SHAPES[shape!]!(i, Number(count));
  yield status('completed');
}
