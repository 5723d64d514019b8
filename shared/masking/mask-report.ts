export const MASK_KINDS = {
  header: 'credential header',
  cookie: 'cookie',
  parameter: 'key in a URL',
  oauth: 'OAuth field',
  push: 'push token or credential',
  echo: 'other appearance of a secret',
} as const;
export type MaskKind = keyof typeof MASK_KINDS;

/** How many values of each kind are masked. A field that was masked already counts too. */
export type MaskReport = Partial<Record<MaskKind, number>>;

/** A field's value within a body. `value` is its text with escapes undone. */
export interface SecretField {
  start: number;
  end: number;
  kind: MaskKind;
  value: string;
}
