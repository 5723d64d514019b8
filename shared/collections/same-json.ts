import { isJsonObject } from '../json/json';

/** Whether two values are equal, whatever the order of their members. A member that is undefined counts as absent. */
export function sameJson(a: unknown, b: unknown, sameScalar = sameSpelling): boolean {
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item, index) => sameJson(item, b[index], sameScalar));
  }
  if (!isJsonObject(a) || !isJsonObject(b)) return sameScalar(a, b);
  return Object.keys({ ...a, ...b }).every((key) => sameJson(a[key], b[key], sameScalar));
}

function sameSpelling(a: unknown, b: unknown): boolean {
  return a === b || (typeof a === 'object' && JSON.stringify(a) === JSON.stringify(b));
}
