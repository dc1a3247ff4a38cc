import { oneLine, withoutEllipsis, withoutInvisibles, withoutWhitespace } from '../system/text.ts';
import type { InputSettings, PasteMarker } from './profile.ts';
import type { Reading, Screen } from './reading.ts';

/** A shorter piece of a text, such as "Please", could be the start of any message. */
export const MIN_MATCH_CHARS = 12;

/** In a pane this small, agents cut their box down to a row or two, and may lose its last rows too. */
const TINY = { columns: 40, rows: 12 };

/** Copilot draws `/clear [prompt]` for `/clear`, with the hint in the style of typed text. */
const ARGUMENT_HINT = /(\[[^\]]*\]|<[^>]*>)+$/;

/** Grok gives ⚠️ two cells and tmux 3.3 one, so the second may keep a letter of what was there before. */
export function withoutStaleCells(shown: string): string {
  return withoutWhitespace(shown.replace(/(?<=\ufe0f)./gu, ''));
}

/** No dialog, scrolled view or unknown screen hides the box and the queue. */
export function isBoxInView({ state }: Reading): boolean {
  return state === 'idle' || state === 'busy' || state === 'draft';
}

/** Whether the box shows this text and nothing else: whole, in part where there is no room, or as a marker that fits. */
export function boxHolds({ reading: { draft, draftClipped }, input, size }: Screen, text: string): boolean {
  const shown = withoutWhitespace(draft ?? '');
  const whole = withoutWhitespace(text);
  // Nothing is left of a text such as a lone flag, so it has to be compared as it is.
  if (!shown) return Boolean(draft) && withoutInvisibles(draft ?? '') === withoutInvisibles(text);
  const isText = (seen: string): boolean => seen === whole || (draftClipped && whole.endsWith(seen));
  return (
    isText(shown) ||
    isText(withoutStaleCells(draft ?? '')) ||
    (isTiny(size) && shown.length >= MIN_MATCH_CHARS && whole.includes(shown)) ||
    (whole.startsWith('/') && shown.replace(ARGUMENT_HINT, '') === whole) ||
    markerFits(shown, text, input) ||
    isWithChips(draft ?? '', text)
  );
}

export function isTiny(size: string): boolean {
  const [columns = 0, rows = 0] = size.split('x').map(Number);
  return rows <= TINY.rows || columns < TINY.columns;
}

/** Whether an entry of the agent's queue is this text. A long one shows only its head. */
export function entryShows(entry: string, text: string, input: InputSettings): boolean {
  const shown = withoutEllipsis(withoutWhitespace(entry));
  if (!shown) return false;
  const whole = withoutWhitespace(text);
  const firstLine = withoutWhitespace(text.trimStart().split('\n', 1)[0] ?? '');
  if (whole.startsWith(shown)) return shown.length >= Math.min(firstLine.length, MIN_MATCH_CHARS);
  // Some agents show several waiting messages as one block.
  return (whole.length >= MIN_MATCH_CHARS && shown.includes(whole)) || markerFits(shown, text, input);
}

/** Whether the box shows a paste marker or an image's chip, either of which may stand for anything. */
export function isMarker(draft: string, { markers }: InputSettings): boolean {
  return hasChips(draft) || markers.some(({ match }) => match.test(withoutWhitespace(draft)));
}

export function markerFits(shown: string, text: string, { markers }: InputSettings): boolean {
  return markers.some(({ match, name, minChars = 0 }) => {
    if (text.length < minChars) return false;
    const found = match.exec(shown);
    return found?.[0] === shown && sizeFits(Number((found[1] ?? '0').replaceAll(',', '')), name, text);
  });
}

/** Agents differ on whether they count before or after trimming, and in UTF-16 units or in characters. */
function sizeFits(size: number, counts: PasteMarker['name'], text: string): boolean {
  return [text, text.trim()].some((counted) => {
    switch (counts) {
      case 'lines':
        return size === counted.split('\n').length;
      case 'newlines':
        return size === counted.split('\n').length - 1;
      case 'chars':
        return size === counted.length || size === [...counted].length;
      case 'kilobytes':
        return [1000, 1024].some((unit) => Math.abs(Buffer.byteLength(counted) / unit - size) < 1);
      default:
        return true;
    }
  });
}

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

export const ANY_MARKER = /\[[^\]]*past[^\]]*\]/i;

/** Whether part of a person's draft is out of sight, behind a paste marker or above a full box. */
export function isPartlyHidden({ draft, draftClipped }: Reading, input: InputSettings | undefined): boolean {
  const isOwnMarker = input?.markers.some(({ match }) => match.test(withoutWhitespace(draft ?? '')));
  return draftClipped || ANY_MARKER.test(draft ?? '') || isOwnMarker === true;
}

/** Whether the box holds one short label in brackets, such as `[Pasted 40 lines]`, that no marker describes. */
export function isUnknownMarker(draft: string, input: InputSettings): boolean {
  return /^[[<(](?=.*(\d|past)).{1,60}[\]>)]$/i.test(draft.trim()) && !isMarker(draft, input);
}

/** The line of a profile that would describe such a marker. */
export function markerAdvice(draft: string): string {
  const shown = oneLine(draft);
  const size = /\d+(?:[.,]\d+)* ?(?:(line)|(char)|kB)/i.exec(shown);
  const name = size ? (size[1] ? 'lines' : size[2] ? 'chars' : 'kilobytes') : 'unsized';
  const source = shown.replace(/\d+(?:[.,]\d+)*|[\\^$.*+?()[\]{}|']/g, (part, at) => {
    // Without spaces, the paste's number can run into its size, as in `#1 900 chars`.
    if (/^\d/.test(part)) return at === size?.index ? '([\\d.,]+)' : '\\d+?';
    return part === "'" ? '.' : `\\${part}`;
  });
  const key = `input.markers.${name} = '/^${withoutWhitespace(source)}$/'`;
  return `no marker describes "${shown}". If that is a folded paste, add ${key}`;
}
