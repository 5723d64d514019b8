/** How many leading items of a list sorted by `keyOf` have a key of at most `limit`. */
export function countUpTo<Item>(items: readonly Item[], limit: number, keyOf: (item: Item) => number): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (keyOf(items[middle]!) <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The last item of a list sorted by `keyOf` whose key is at most `limit`. */
export function lastUpTo<Item>(items: readonly Item[], limit: number, keyOf: (item: Item) => number): Item | undefined {
  return items[countUpTo(items, limit, keyOf) - 1];
}
