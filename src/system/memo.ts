/** Calls `make` the first time that its value is wanted, and never again. */
export function once<Value>(make: () => Value): () => Value {
  let made: { value: Value } | undefined;
  return () => {
    made ??= { value: make() };
    return made.value;
  };
}

/** Keeps the values of the keys that were used last. `undefined` is never kept, so what failed is tried again. */
export function memo<Value>(size: number): (key: string, make: () => Value) => Value {
  const kept = new Map<string, Value>();
  return (key, make) => {
    const value = kept.get(key) ?? make();
    kept.delete(key);
    if (value !== undefined) kept.set(key, value);
    if (kept.size > size) kept.delete(kept.keys().next().value ?? key);
    return value;
  };
}
