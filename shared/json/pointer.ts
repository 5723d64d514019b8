/** The step of a JSON pointer (RFC 6901) that leads to a member or an item. */
export function pointerStep(key: string | number): string {
  const name = String(key);
  return `/${/[~/]/.test(name) ? name.replaceAll('~', '~0').replaceAll('/', '~1') : name}`;
}

export function pointerKeys(pointer: string): string[] {
  return pointer
    .split('/')
    .slice(1)
    .map((token) => token.replaceAll('~1', '/').replaceAll('~0', '~'));
}
