/** Spells out the catalogue's shorthand, in which `§n` is in specification 1.0.1 and `0.3§n` in 0.3.0. */
export function citation(shorthand: string): string {
  const sections = shorthand.split(/[,;] /);
  const current = sections.filter((section) => section.startsWith('§'));
  const legacy = sections.filter((section) => section.startsWith('0.3§')).map((section) => section.slice(3));
  const cited = [current[0] && `${current.join(', ')} of 1.0`, legacy[0] && `${legacy.join(', ')} of 0.3`];
  return cited.filter(Boolean).join('; ') || shorthand;
}
