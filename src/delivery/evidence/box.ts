import type { Handling, PasteMarker } from '../../agents/handling.ts';
import type { Reading } from '../../agents/reading.ts';
import { squash } from './squash.ts';

/** A shorter piece of a text than this could be the start of anyone's. */
export const TELLING_LENGTH = 12;

/** Whether the box shows this text and nothing else: whole, by its end in a full box, or as a marker that fits. */
export function boxHolds({ draft, draftClipped }: Reading, text: string, handling: Handling): boolean {
  const shown = squash(draft ?? '');
  if (!shown) return false;
  const whole = squash(text);
  return shown === whole || (draftClipped && whole.endsWith(shown)) || markerFits(shown, text, handling);
}

/** Whether an entry of the agent's queue is this text. A long one shows only its head. */
export function entryShows(entry: string, text: string, handling: Handling): boolean {
  const shown = squash(entry).replace(/(…|\.\.\.)$/, '');
  if (!shown) return false;
  const whole = squash(text);
  const firstLine = squash(text.trimStart().split('\n', 1)[0] ?? '');
  if (whole.startsWith(shown)) return shown.length >= Math.min(firstLine.length, TELLING_LENGTH);
  // Some agents show several waiting messages as one block.
  return (whole.length >= TELLING_LENGTH && shown.includes(whole)) || markerFits(shown, text, handling);
}

export function isMarker(draft: string, { markers }: Handling): boolean {
  return markers.some(({ pattern }) => pattern.test(squash(draft)));
}

function markerFits(shown: string, text: string, { markers }: Handling): boolean {
  return markers.some(({ pattern, counts }) => {
    const match = pattern.exec(shown);
    return match?.[0] === shown && sizeFits(Number((match[1] ?? '0').replaceAll(',', '')), counts, text);
  });
}

/** Agents differ on whether they count before or after trimming, and in UTF-16 units or in characters. */
function sizeFits(size: number, counts: PasteMarker['counts'], text: string): boolean {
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
