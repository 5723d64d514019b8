import { headerValue, type Header } from './wire';

/** The extension URIs that headers list, under either version's name (§3.2.6). */
export function extensionsIn(headers: readonly Header[]): string[] {
  const listed = headerValue(headers, 'a2a-extensions') ?? headerValue(headers, 'x-a2a-extensions') ?? '';
  return [...new Set(listed.split(',').map((uri) => uri.trim()))].filter(Boolean);
}
