import { planMarkdown, WAYPOINTS } from '../trail';
import { bellWav } from './bell-wav';
import { landscapePng } from './landscape-png';
import { permitPdf } from './permit-pdf';
import sunrise from './sunrise-webm.json' with { type: 'json' };
import * as text from './text-samples';

interface Sample {
  filename: string;
  mediaType: string;
  description: string;
  content(): Buffer;
}

function sample(filename: string, mediaType: string, description: string, content: string | (() => Buffer)): Sample {
  return {
    filename,
    mediaType,
    description,
    content: typeof content === 'string' ? () => Buffer.from(content) : content,
  };
}

export const SAMPLES: Sample[] = [
  sample('plan.md', 'text/markdown', 'The plan for the day', planMarkdown()),
  sample('summit.png', 'image/png', 'The view at dawn', () => landscapePng(720, 450, 'dawn')),
  sample('profile.svg', 'image/svg+xml', 'Height along the route', text.profileSvg()),
  sample('waypoints.csv', 'text/csv', 'Every stop', text.WAYPOINTS_CSV),
  sample('forecast.tsv', 'text/tab-separated-values', 'The weather by the hour', text.FORECAST_TSV),
  sample('permit.pdf', 'application/pdf', 'Your permit and timetable', permitPdf),
  sample('brochure.html', 'text/html', 'A page to share', text.BROCHURE_HTML),
  sample('notes.txt', 'text/plain; charset=utf-8', 'Notes from the ranger', text.NOTES),
  sample('survey.json', 'application/json', 'Numbers too exact for a double', text.SURVEY_JSON),
  sample('track.jsonl', 'application/jsonl', 'One record for each stop', text.TRACK_JSONL),
  sample('route.xml', 'application/xml', 'The route for a navigator', text.ROUTE_XML),
  sample('packing.yaml', 'application/yaml', 'What to carry', text.PACKING_YAML),
  sample('pace.py', 'text/x-python', 'A script to estimate your time', text.PACE_PYTHON),
  sample('detour.diff', 'text/x-diff', 'What changed since last season', text.DETOUR_DIFF),
  sample('hut-bell.wav', 'audio/wav', 'The bell that means soup', bellWav),
  sample('sunrise.webm', 'video/webm', 'Sunrise over the ridge', () => Buffer.from(sunrise.base64, 'base64')),
  sample('altimeter.bin', 'application/octet-stream', 'A log in a format that nothing knows', altimeterLog),
  sample('corrupt.png', 'image/png', 'An image that is damaged on purpose', corruptPng),
];

export const LINKED_SAMPLE = {
  filename: 'postcard.png',
  path: '/files/postcard.png',
  mediaType: 'image/png',
  bytes: (): Buffer => landscapePng(600, 400, 'dusk'),
};

function altimeterLog(): Buffer {
  const records = WAYPOINTS.map(({ name, km, metres }) => {
    const record = Buffer.alloc(32);
    record.writeFloatLE(km, 0);
    record.writeUInt32LE(metres, 4);
    record.write(name, 8);
    return record;
  });
  return Buffer.concat([Buffer.from('ALTLOG\0\x01\0\0\0\0\0\0\0\0'), ...records]);
}

/** Keeps the signature and loses the header, so that no decoder shows even a part of it. */
function corruptPng(): Buffer {
  return landscapePng(48, 30, 'dawn').subarray(0, 512).fill(0xff, 16, 33);
}
