import { crc32, deflateSync } from 'node:zlib';

type Colour = [red: number, green: number, blue: number];

const PALETTES = {
  dawn: { zenith: [86, 140, 204], horizon: [255, 226, 188], sun: [255, 250, 228], rock: [22, 58, 66] },
  dusk: { zenith: [48, 44, 104], horizon: [255, 160, 112], sun: [255, 232, 176], rock: [26, 20, 52] },
} satisfies Record<string, Record<string, Colour>>;

const RIDGES = 5;

/** Mountain ridges fading into haze under a low sun. */
export function landscapePng(width: number, height: number, light: keyof typeof PALETTES): Buffer {
  const { zenith, horizon, sun, rock } = PALETTES[light];
  const haze = mix(horizon, zenith, 0.4);
  const stride = 1 + width * 3;
  const rows = Buffer.alloc(stride * height);
  for (let x = 0; x < width; x++) {
    const crests = Array.from({ length: RIDGES }, (_, ridge) => crest(ridge, x / height) * height);
    for (let y = 0; y < height; y++) {
      const fromSun = Math.hypot(x - width * 0.7, y - height * 0.3) - height * 0.07;
      let colour = mix(zenith, horizon, y / (height * 0.55));
      colour = mix(colour, sun, Math.max(0.5 - fromSun, 0.55 * Math.exp((-9 * fromSun) / height)));
      for (let ridge = 0; ridge < RIDGES && y > height * 0.2; ridge++) {
        const depth = y - crests[ridge]!;
        if (depth > 0) colour = mix(colour, mix(haze, rock, (ridge + 1.2) / RIDGES - (depth / height) * 0.7), depth);
      }
      rows.set(colour, y * stride + 1 + x * 3);
    }
  }
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 2, 0, 0, 0]);
  header.writeUInt32BE(width, 0);
  header.writeUInt32BE(height, 4);
  return Buffer.concat([
    Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
    chunk('IHDR', header),
    chunk('IDAT', deflateSync(rows)),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}

/** How far down the picture a ridge begins, from 0 to 1. */
function crest(ridge: number, x: number): number {
  let y = 0.33 + ridge * 0.125;
  for (let octave = 0; octave < 5; octave++) {
    y += (0.13 / 2.1 ** octave) * (Math.abs(Math.sin(x * 1.9 * 2.17 ** octave + ridge * 2.3 + octave * 1.7)) - 0.3);
  }
  return y;
}

function mix(from: Colour, to: Colour, amount: number): Colour {
  const t = Math.min(1, Math.max(0, amount));
  return [from[0] + (to[0] - from[0]) * t, from[1] + (to[1] - from[1]) * t, from[2] + (to[2] - from[2]) * t];
}

function chunk(type: string, data: Buffer): Buffer {
  const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  bytes.writeUInt32BE(data.length, 0);
  bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
  return bytes;
}
