// Besides what Windows forbids: control characters, and the invisible ones that can disguise an extension.
const FORBIDDEN = /[<>:"|?*\p{Cc}\p{Cf}\p{Cs}]/gu;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|conin\$|conout\$|com[\d¹²³]|lpt[\d¹²³]) *(\.|$)/i;
const EXTENSION = /\.[a-z\d]{1,12}$/i;
const MOST_STEM_BYTES = 200;

/** An untrusted name as one visible file name that is legal on every system. `copy` numbers a namesake. */
export function safeFileName(untrusted: string, copy = 1): string {
  const last = untrusted.slice(Math.max(untrusted.lastIndexOf('/'), untrusted.lastIndexOf('\\')) + 1);
  const extension = EXTENSION.exec(last.slice(-13))?.[0] ?? '';
  const { read } = new TextEncoder().encodeInto(last, new Uint8Array(MOST_STEM_BYTES));
  const stem = last
    .slice(0, Math.min(read, last.length - extension.length))
    .replace(FORBIDDEN, '_')
    .replace(/^[.\s]+|[.\s]+$/g, '');
  return `${WINDOWS_DEVICE.test(stem) ? '_' : ''}${stem || 'file'}${copy > 1 ? ` (${copy})` : ''}${extension}`;
}
