const NUMBER_DIGITS = 20;

/** Natural order: `w-2` before `w-10`, whatever the case. `Intl.Collator` would cost every command its start-up. */
export function compareNames(a: string, b: string): number {
  return compare(sortKey(a), sortKey(b)) || compare(a, b);
}

function sortKey(name: string): string {
  return name.toLowerCase().replace(/\d+/g, (digits) => digits.padStart(NUMBER_DIGITS, '0'));
}

function compare(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}
