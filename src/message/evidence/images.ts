import { withoutWhitespace } from '../compare.ts';

/** What an agent puts in place of a pasted line that is the path of an image. */
const CHIP = /\[Image ?#?\d+\]/gi;
const IMAGE_PATH = /^.*\.(png|jpe?g|gif|webp|bmp|svg)["']?[ \t]*$/gim;

export function hasChips(shown: string): boolean {
  return shown.search(CHIP) >= 0;
}

/** Whether `shown` is `text` with a chip for each of its images. An agent may move the chips to the front. */
export function isWithChips(shown: string, text: string): boolean {
  const chips = shown.match(CHIP)?.length ?? 0;
  if (chips === 0) return false;
  const rest = withoutWhitespace(shown.replace(CHIP, ''));
  // A path whose file does not exist stays as text.
  const attached = (text.match(IMAGE_PATH) ?? []).filter((path) => !rest.includes(withoutWhitespace(path)));
  return (
    attached.length === chips &&
    withoutWhitespace(attached.reduce((left, path) => left.replace(path, ''), text)) === rest
  );
}
