// Intl.NumberFormat takes longer to start than a whole short command.
const THOUSANDS = /\B(?=(\d{3})+$)/g;

export function formatCount(count: number, noun?: string): string {
  const digits = String(count).replace(THOUSANDS, ',');
  if (noun === undefined) return digits;
  return `${digits} ${noun}${count === 1 ? '' : 's'}`;
}

export function formatBytes(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  const power = Math.min(Math.floor(Math.log10(bytes) / 3), 3);
  const value = bytes / 1000 ** power;
  return `${value.toFixed(value < 10 ? 1 : 0)} ${['kB', 'MB', 'GB'][power - 1]}`;
}

export function formatDuration(milliseconds: number): string {
  if (milliseconds < 999.5) return `${Math.round(milliseconds)} ms`;
  if (milliseconds < 59_950) return `${(milliseconds / 1000).toFixed(milliseconds < 10_000 ? 2 : 1)} s`;
  const minutes = Math.floor(Math.round(milliseconds / 1000) / 60);
  if (minutes < 60) return `${minutes} m ${Math.round(milliseconds / 1000) % 60} s`;
  return `${Math.floor(minutes / 60)} h ${minutes % 60} m`;
}

/** The local time of day, to the second. */
export function formatClock(epochMilliseconds: number): string {
  return new Date(epochMilliseconds).toTimeString().slice(0, 8);
}

/** The start of a text, on one line. */
export function excerpt(text: string, length = 200): string {
  const line = text
    .slice(0, length * 2)
    .replace(/\s+/g, ' ')
    .trim();
  return line.length > length || text.length > length * 2 ? `${line.slice(0, length)}…` : line;
}

/** A short text in quotes, safe to put in a sentence. */
export function quoted(text: string): string {
  return JSON.stringify(excerpt(text, 60));
}
