/** The URI of the demo agent's one extension. */
export const IMPERIAL_UNITS = 'urn:a2a-lens:demo:imperial-units:v1';

export const TRAIL_NAME = 'Larch Ridge Loop';

/** The invented hike that every answer and sample file describes. */
export const WAYPOINTS = [
  { name: 'Trailhead', km: 0, metres: 1180, arrive: '07:30', note: 'Last tap, fill up' },
  { name: 'Miller’s Ford', km: 2.4, metres: 1310, arrive: '08:15', note: 'Stepping stones' },
  { name: 'Larch Hut', km: 5.1, metres: 1760, arrive: '09:40', note: 'Soup, bunks, "the" view' },
  { name: 'Windgap', km: 7.3, metres: 2090, arrive: '10:55', note: 'Exposed in storms' },
  { name: 'Ridge Summit', km: 8.6, metres: 2315, arrive: '11:45', note: 'Lunch' },
  { name: 'Lac Émeraude', km: 11.2, metres: 1840, arrive: '13:30', note: 'Cold swim' },
  { name: 'Trailhead', km: 14.8, metres: 1180, arrive: '15:00', note: 'Bus at 15:20' },
] as const;

export const TRAIL_KM = 14.8;
export const TRAIL_CLIMB = 1135;

export function planMarkdown(imperial = false): string {
  const length = (km: number): string => (imperial ? `${(km / 1.609).toFixed(1)} mi` : `${km.toFixed(1)} km`);
  const height = (metres: number): string =>
    `${Math.round(imperial ? metres * 3.281 : metres).toLocaleString('en-US')} ${imperial ? 'ft' : 'm'}`;
  const rows = WAYPOINTS.map(
    (stop) => `| ${stop.name} | ${length(stop.km)} | ${height(stop.metres)} | ${stop.arrive} |`,
  );
  return `# ${TRAIL_NAME}

A full day of **${length(TRAIL_KM)}** with **${height(TRAIL_CLIMB)}** of climbing. Walk it clockwise, so that the steep side is behind you before the sun reaches it.

| Stop | Distance | Height | Arrive |
| --- | ---: | ---: | --- |
${rows.join('\n')}

> Storms build over Windgap after two. If you are not on the summit by *12:30*, turn back.

## Pack

- [x] Two litres of water
- [x] A shell and a warm layer
- [ ] Poles for the descent

## Check your own pace

\`\`\`python
def hours(km: float, climb_m: float) -> float:
    """An hour for every 4 km, and one for every 400 m of ascent."""
    return km / 4 + climb_m / 400

print(f"{hours(${TRAIL_KM}, ${TRAIL_CLIMB}):.1f} h")  # 6.5 h
\`\`\`
`;
}
