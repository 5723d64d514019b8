import { TRAIL_CLIMB, TRAIL_KM, TRAIL_NAME, WAYPOINTS } from '../trail';

const lines = (rows: string[]): string => `${rows.join('\n')}\n`;

export const NOTES = `Ranger's notes, ${TRAIL_NAME}

The footbridge below the hut has been rebuilt.
Snow lingers on the north side of Windgap until July.
Dogs on a lead past the sheep pens, please.

Welcome · Bienvenue · Grüezi · ようこそ 🥾
`;

/** Written as text, because a double cannot hold these numbers. */
export const SURVEY_JSON = `{
  "trail": "${TRAIL_NAME}",
  "surveyId": 9007199254740993,
  "recordedAtNanos": 1781335800123456789,
  "summit": { "latitude": 46.51234567890123456789, "longitude": 8.10000000000000000001, "metres": 2315 },
  "permitFee": 12.50,
  "open": true,
  "closure": null,
  "surfaces": [
    { "kind": "forest path", "km": 6.2 },
    { "kind": "scree", "km": 3.1 },
    { "kind": "meadow", "km": 5.5 }
  ]
}
`;

export const TRACK_JSONL = lines(
  WAYPOINTS.map(({ arrive, name, km, metres }) => JSON.stringify({ arrive, name, km, metres })),
);

export const WAYPOINTS_CSV = lines([
  'stop,km,metres,arrive,note',
  ...WAYPOINTS.map(
    (stop) => `${stop.name},${stop.km},${stop.metres},${stop.arrive},"${stop.note.replaceAll('"', '""')}"`,
  ),
]);

export const FORECAST_TSV = lines([
  'hour\ttemperature_c\twind_kmh\train_percent',
  ...Array.from({ length: 24 }, (_, hour) =>
    [
      `${String(hour).padStart(2, '0')}:00`,
      (11 - 7 * Math.cos(((hour - 2) * Math.PI) / 12)).toFixed(1),
      Math.round(8 + 26 * Math.exp(-((hour - 15) ** 2) / 14)),
      Math.round(80 * Math.exp(-((hour - 16) ** 2) / 8)),
    ].join('\t'),
  ),
]);

export const BROCHURE_HTML = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8" />
    <title>${TRAIL_NAME}</title>
    <style>
      body { margin: 0; font: 15px/1.5 system-ui, sans-serif; color: #1f2933; background: #fbfaf7; }
      header { padding: 32px; color: white; background: linear-gradient(120deg, #175c52, #2f7fa8); }
      h1, p { margin: 0; }
      ol { margin: 16px 32px; padding: 0; list-style: none; }
      li { display: flex; gap: 16px; padding: 8px 0; border-bottom: 1px solid #e4e1d8; }
      span { margin-left: auto; color: #52606d; }
    </style>
  </head>
  <body>
    <header>
      <h1>${TRAIL_NAME}</h1>
      <p>${TRAIL_KM} km, ${TRAIL_CLIMB} m of ascent, one very cold lake</p>
    </header>
    <ol>
${WAYPOINTS.map((stop) => `      <li><b>${stop.arrive}</b> ${stop.name} <span>${stop.note}</span></li>`).join('\n')}
    </ol>
  </body>
</html>
`;

export const ROUTE_XML = `<?xml version="1.0" encoding="UTF-8"?>
<route name="${TRAIL_NAME}" direction="clockwise">
  <!-- Heights are metres above sea level. -->
${WAYPOINTS.map((stop) => `  <stop km="${stop.km}" height="${stop.metres}">\n    <name>${stop.name}</name>\n    <note>${stop.note}</note>\n  </stop>`).join('\n')}
</route>
`;

export const PACKING_YAML = `# Weights are in grams.
trip: ${TRAIL_NAME}
walkers: 2
pack:
  - { item: water, weight: 2000, essential: true }
  - { item: rain shell, weight: 310, essential: true }
  - { item: poles, weight: 460, essential: false }
lunch:
  - rye bread
  - mountain cheese
reminder: >
  Tell someone your route,
  and when you expect to be back.
`;

export const PACE_PYTHON = `"""Estimates the walking time of a route."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Leg:
    km: float
    climb_m: int = 0

    @property
    def hours(self) -> float:
        return self.km / 4 + self.climb_m / 400


if __name__ == "__main__":
    route = [Leg(8.6, climb_m=${TRAIL_CLIMB}), Leg(6.2)]
    print(f"About {sum(leg.hours for leg in route):.1f} hours, without lunch")
`;

export const DETOUR_DIFF = `--- a/route.txt
+++ b/route.txt
@@ -1,5 +1,6 @@
 Leave the trailhead by the larch wood.
-Wade the river at Miller's Ford.
+Cross by the new footbridge, 200 m upstream.
+Rejoin the path at the sheep pens.
 Climb the zigzags to the hut.
-Fill up at the spring.
+Fill up at the hut: the spring is dry.
 Follow the cairns to Windgap.
`;

export function profileSvg(): string {
  const points = WAYPOINTS.map((stop) => ({
    ...stop,
    x: Math.round(80 + (stop.km / TRAIL_KM) * 590),
    y: Math.round(300 - (stop.metres - 1000) * 0.16),
  }));
  const line = points.map(({ x, y }) => `${x},${y}`).join(' ');
  const grid = [1000, 1500, 2000].map((metres) => {
    const y = 300 - (metres - 1000) * 0.16;
    return `  <path d="M80 ${y}H670" stroke="#dfe5e3"/><text x="70" y="${y + 4}" text-anchor="end" fill="#66747a">${metres} m</text>`;
  });
  const stops = points.slice(1, -1).map(({ x, y, km, name }) => {
    const label = km > 8 ? `x="${x + 10}"` : `x="${x - 6}" text-anchor="end"`;
    return `  <circle cx="${x}" cy="${y}" r="4.5" fill="#fff" stroke="#175c52" stroke-width="2"/><text ${label} y="${y - 9}">${name}</text>`;
  });
  return lines([
    '<svg xmlns="http://www.w3.org/2000/svg" width="720" height="330" viewBox="0 0 720 330" font-family="sans-serif" font-size="12" fill="#1f2933">',
    '  <rect width="720" height="330" rx="12" fill="#fbfaf7"/>',
    `  <text x="28" y="42" font-size="18" font-weight="bold">${TRAIL_NAME}</text>`,
    ...grid,
    `  <polygon points="80,300 ${line} 670,300" fill="#2a9d8a" opacity="0.2"/>`,
    `  <polyline points="${line}" fill="none" stroke="#175c52" stroke-width="2.5" stroke-linejoin="round"/>`,
    ...stops,
    '</svg>',
  ]);
}
