import { TRAIL_CLIMB, TRAIL_KM, TRAIL_NAME, WAYPOINTS } from '../trail';

const GREEN = '0.09 0.36 0.32';
const INK = '0.13 0.16 0.2';

/** Two A5 pages: a permit with the route's profile, and its timetable. */
export function permitPdf(): Buffer {
  const profile = WAYPOINTS.map(({ km, metres }) => `${(36 + (km / TRAIL_KM) * 348).toFixed(1)} ${metres / 8 + 40} l`);
  const permit = [
    banner('Hiking permit'),
    text(36, 455, 18, TRAIL_NAME, 'Bold'),
    text(36, 430, 11, `${TRAIL_KM} km and ${TRAIL_CLIMB} m of ascent. Valid for one day, for up to four walkers.`),
    text(36, 412, 11, 'Permit LR-0417. Show it at Larch Hut.'),
    `0.82 0.92 0.88 rg ${GREEN} RG 1.5 w 1 j 36 150 m ${profile.join(' ')} 384 150 l b`,
    text(36, 130, 9, 'Height along the route, walking clockwise'),
  ];
  const timetable = [
    banner('Timetable'),
    ...WAYPOINTS.flatMap((stop, row) => [
      text(36, 455 - row * 32, 12, stop.arrive, 'Bold'),
      text(96, 455 - row * 32, 12, stop.name),
      text(330, 455 - row * 32, 12, `${stop.metres} m`),
      `0.85 G 0.5 w 36 ${443 - row * 32} m 384 ${443 - row * 32} l S`,
    ]),
  ];
  const font = (name: string): string =>
    `<< /Type /Font /Subtype /Type1 /BaseFont /${name} /Encoding /WinAnsiEncoding >>`;
  return assemble([
    '<< /Type /Catalog /Pages 2 0 R >>',
    '<< /Type /Pages /Kids [5 0 R 7 0 R] /Count 2 /MediaBox [0 0 420 595] /Resources << /Font << /Plain 3 0 R /Bold 4 0 R >> >> >>',
    font('Helvetica'),
    font('Helvetica-Bold'),
    ...[permit, timetable].flatMap((page, index) => {
      const content = page.join('\n');
      return [
        `<< /Type /Page /Parent 2 0 R /Contents ${6 + index * 2} 0 R >>`,
        `<< /Length ${content.length} >>\nstream\n${content}\nendstream`,
      ];
    }),
  ]);
}

function banner(title: string): string {
  return `${GREEN} rg 0 505 420 90 re f\n${text(36, 538, 26, title, 'Bold', '1 1 1')}`;
}

function text(x: number, y: number, size: number, words: string, font = 'Plain', colour = INK): string {
  return `BT ${colour} rg /${font} ${size} Tf ${x} ${y} Td (${words.replaceAll('’', '\x92')}) Tj ET`;
}

function assemble(objects: string[]): Buffer {
  let file = '%PDF-1.4\n%\xe2\xe3\xcf\xd3\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const trailer = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R >>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(file + table + trailer, 'latin1');
}
