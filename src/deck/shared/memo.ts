/** Remembers a result for as long as its argument lives. The store never changes an object in place. */
export function memoise<Source extends object, Result>(
  derive: (source: Source) => Result,
): (source: Source) => Result {
  const results = new WeakMap<Source, Result>();
  return (source) => {
    if (!results.has(source)) results.set(source, derive(source));
    return results.get(source) as Result;
  };
}
