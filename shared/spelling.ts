export function withoutSpelling(name: string): string {
  return name.replace(/[_\s-]/g, '').toLowerCase();
}

/** Whether one letter was added, dropped or changed, or two were swapped. */
export function isTypo(written: string, name: string): boolean {
  if (name.length < 4 || Math.abs(written.length - name.length) > 1) return false;
  let start = 0;
  while (start < name.length && written[start] === name[start]) start++;
  const [a, b] = [written.slice(start), name.slice(start)];
  const swapped = a[0] === b[1] && a[1] === b[0] && a.slice(2) === b.slice(2);
  return swapped || a.slice(1) === b.slice(1) || a.slice(1) === b || a === b.slice(1);
}
