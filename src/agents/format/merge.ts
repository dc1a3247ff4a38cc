/** A table of a profile as it is written. */
export type Table = Record<string, unknown>;

export function isTable(value: unknown): value is Table {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

/** One profile on top of another. `[process]` replaces, so that the two do not claim the same programs. */
export function extend(base: Table, changes: Table): Table {
  return merge('process' in changes ? { ...base, process: undefined } : base, changes);
}

/** Tables merge key by key, `false` removes a key, and any other value replaces. New keys come first, to win ties. */
export function merge(base: Table, changes: Table): Table {
  const added = Object.keys(changes).filter((key) => !Object.hasOwn(base, key));
  const entries = [...added, ...Object.keys(base)].map((key) => [
    key,
    Object.hasOwn(changes, key) ? changed(base[key], changes[key]) : base[key],
  ]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

function changed(old: unknown, value: unknown): unknown {
  if (value === false && old !== undefined && old !== false) return undefined;
  // `busy = "Working"` is short for `busy = { match = "Working" }`.
  if (isTable(value)) return merge(isTable(old) ? old : typeof old === 'string' ? { match: old } : {}, value);
  return typeof value === 'string' && isTable(old) && 'match' in old ? { ...old, match: value } : value;
}
