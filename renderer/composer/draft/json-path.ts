import { isJsonObject, type Json, type JsonObject } from '../../../shared/json/json';

export type Path = readonly (string | number)[];

export function valueAt(root: Json | undefined, path: Path): Json | undefined {
  let value = root;
  for (const key of path) {
    if (Array.isArray(value) && typeof key === 'number') value = value[key];
    else value = isJsonObject(value) ? value[key] : undefined;
  }
  return value;
}

/** A copy with one value replaced. `undefined` removes the member, and each object that this leaves empty. */
export function withValueAt(root: JsonObject, path: Path, value: Json | undefined): JsonObject {
  return (replace(root, path, value) ?? {}) as JsonObject;
}

function replace(node: Json | undefined, [key, ...rest]: Path, value: Json | undefined): Json | undefined {
  if (key === undefined) return value;
  if (typeof key === 'number') {
    const items = Array.isArray(node) ? [...node] : [];
    items[key] = replace(items[key], rest, value) ?? {};
    return items;
  }
  const members: JsonObject = isJsonObject(node) ? { ...node } : {};
  const member = replace(members[key], rest, value);
  if (member === undefined) delete members[key];
  else members[key] = member;
  return Object.keys(members).length > 0 ? members : undefined;
}
