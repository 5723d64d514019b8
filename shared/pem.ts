/**
 * The blocks whose label matches a pattern. PEM is ASCII, so whatever else an editor added (a byte order mark, the
 * zeros of UTF-16, indentation) can go.
 */
export function pemBlocks(text: string, label: string): string[] {
  const plain = text
    .replace(/[^ -~\r\n]/g, '')
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter(Boolean)
    .join('\n')
    .replace(/^DEK-Info:.*\n/gm, '$&\n');
  return plain.match(new RegExp(`-----BEGIN ${label}-----(?:(?!-----)[^])*-----END ${label}-----`, 'g')) ?? [];
}
