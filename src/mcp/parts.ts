/** Clients cut a long result short, so a long text goes out in parts of this many characters. */
export const PART_LENGTH = 8000;

const PART = new RegExp(`.{1,${PART_LENGTH}}`, 'gsu');

export function partsOf(text: string): string[] {
  return text.match(PART) ?? [''];
}
