import { landscapePng } from './samples/landscape-png';
import { LINKED_SAMPLE, SAMPLES } from './samples/samples';
import { TRAIL_KM, TRAIL_NAME, WAYPOINTS } from './trail';
import type { PartInit, Turn } from './turn';

const PANORAMA = 'panorama.png';
const CHUNK_BYTES = 16 * 1024;

/** One artifact for each sample, named after its file. `wanted` is a file name or an extension. */
export async function sendFiles(turn: Turn, wanted: string | undefined, baseUrl: string): Promise<void> {
  const whole = (name: string, description: string, part: () => PartInit): [string, () => void] => [
    name,
    () => turn.artifact({ artifactId: name, name, description, parts: [part()] }),
  ];
  const senders: [name: string, send: () => void | Promise<void>][] = [
    ...SAMPLES.map(({ filename, mediaType, description, content }) =>
      whole(filename, description, () => ({ raw: content(), filename, mediaType })),
    ),
    [PANORAMA, () => sendPanorama(turn, 1200)],
    whole(LINKED_SAMPLE.filename, 'A link to a file that this agent serves', () => ({
      url: baseUrl + LINKED_SAMPLE.path,
      filename: LINKED_SAMPLE.filename,
      mediaType: LINKED_SAMPLE.mediaType,
    })),
    whole('summary', 'A data part', () => ({
      data: { trail: TRAIL_NAME, km: TRAIL_KM, open: true, closure: null, waypoints: WAYPOINTS },
      mediaType: 'application/json',
    })),
  ];
  const chosen = senders.filter(([name]) => !wanted || name === wanted || name.endsWith(`.${wanted}`));
  if (chosen.length === 0) throw new Error(`I have no such file. Try ${senders.map(([name]) => name).join(', ')}.`);

  turn.status('WORKING', 'Packing the files for your trip.');
  for (const [, send] of chosen) {
    await send();
    await turn.pause(0);
  }
  turn.status('COMPLETED');
}

export async function sendPanorama(turn: Turn, width: number, pauseMs = 0): Promise<void> {
  const png = landscapePng(width, Math.ceil(width * 0.4), 'dusk');
  const size = Math.max(Math.min(CHUNK_BYTES, Math.ceil(png.length / 4)), Math.ceil(png.length / 100));
  await turn.chunks(
    { artifactId: PANORAMA, name: PANORAMA, description: 'An image sent in chunks' },
    Math.ceil(png.length / size),
    (index) => ({ raw: png.subarray(index * size, (index + 1) * size), filename: PANORAMA, mediaType: 'image/png' }),
    pauseMs,
  );
}
