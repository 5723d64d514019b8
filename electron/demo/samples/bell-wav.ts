const RATE = 16_000;
const SECONDS = 2;
const NOTES_HZ = [523.25, 659.25, 783.99, 1046.5];

/** Four rising bell notes, as 16-bit mono PCM. */
export function bellWav(): Buffer {
  const samples = RATE * SECONDS;
  const wav = Buffer.alloc(44 + samples * 2);
  wav.write('RIFF', 0);
  wav.writeUInt32LE(wav.length - 8, 4);
  wav.write('WAVEfmt ', 8);
  wav.writeUInt32LE(16, 16);
  wav.writeUInt16LE(1, 20); // PCM
  wav.writeUInt16LE(1, 22); // channels
  wav.writeUInt32LE(RATE, 24);
  wav.writeUInt32LE(RATE * 2, 28); // bytes a second
  wav.writeUInt16LE(2, 32); // bytes a sample
  wav.writeUInt16LE(16, 34); // bits a sample
  wav.write('data', 36);
  wav.writeUInt32LE(samples * 2, 40);
  for (let index = 0; index < samples; index++) {
    const level = NOTES_HZ.reduce((sum, hertz, note) => sum + ring(hertz, index / RATE - note * 0.22), 0);
    wav.writeInt16LE(Math.round(level * 7000), 44 + index * 2);
  }
  return wav;
}

function ring(hertz: number, seconds: number): number {
  if (seconds < 0) return 0;
  const phase = 2 * Math.PI * hertz * seconds;
  return Math.min(1, seconds * 200) * Math.exp(-4 * seconds) * (Math.sin(phase) + 0.25 * Math.sin(2.76 * phase));
}
