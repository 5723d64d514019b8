export interface MediaType {
  /** `type/subtype` in lower case, without parameters. */
  essence: string;
  charset?: string;
}

const ALIASES = new Map([
  ['image/jpg', 'image/jpeg'],
  ['image/pjpeg', 'image/jpeg'],
  ['image/apng', 'image/png'],
  ['image/x-png', 'image/png'],
  ['image/x-ms-bmp', 'image/bmp'],
  ['image/vnd.microsoft.icon', 'image/x-icon'],
  ['application/x-pdf', 'application/pdf'],
]);

/** RFC 9110 §8.3.1. Undefined for a value that is no media type, such as `text` or an empty string. */
export function parseMediaType(value: string | undefined): MediaType | undefined {
  const essence = value?.match(/^\s*([\w!#$&^.+-]+\/[\w!#$&^.+-]+)\s*(?:[;,]|$)/)?.[1]?.toLowerCase();
  if (!value || !essence) return undefined;
  const charset = value.match(/;\s*charset\s*=\s*["']?([\w.:-]+)/i)?.[1]?.toLowerCase();
  return { essence: ALIASES.get(essence) ?? essence, charset };
}
