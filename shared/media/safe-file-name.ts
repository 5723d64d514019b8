const MAX_NAME_BYTES = 200;
const WINDOWS_DEVICE = /^(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[\d¹²³])\s*(?:\.|$)/i;

/** One visible file name that is valid on every system, from a name that an agent chose. */
export function safeFileName(name: string | undefined): string {
  const last = (name ?? '').split(/[/\\]/).findLast(Boolean) ?? '';
  const cleaned = last
    .slice(-1000)
    .replace(/[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}<>:"|?*]/gu, '_')
    .replace(/^[.\s]+/, '');
  const [stem, extension] = splitExtension(cleaned);
  const room = new Uint8Array(MAX_NAME_BYTES - extension.length);
  const short = (stem.slice(0, new TextEncoder().encodeInto(stem, room).read) + extension).replace(/[.\s]+$/, '');
  return WINDOWS_DEVICE.test(short) ? `_${short}` : short || 'file';
}

/** Safe names that differ from each other, also on a disk that ignores letter case. */
export function uniqueFileNames(names: readonly (string | undefined)[]): string[] {
  const copies = new Map<string, number>();
  return names.map((name) => {
    const safe = safeFileName(name);
    let unique = safe;
    let copy = copies.get(fold(safe)) ?? 1;
    while (copies.has(fold(unique))) unique = numberedFileName(safe, ++copy);
    copies.set(fold(unique), 1).set(fold(safe), copy);
    return unique;
  });
}

export function numberedFileName(name: string, copy: number): string {
  const [stem, extension] = splitExtension(name);
  return `${stem} (${copy})${extension}`;
}

function splitExtension(name: string): [stem: string, extension: string] {
  const extension = /\.\w{1,12}$/.exec(name)?.[0] ?? '';
  return [name.slice(0, name.length - extension.length), extension];
}

function fold(name: string): string {
  return name.normalize().toLowerCase();
}
