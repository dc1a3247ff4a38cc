import type { Line } from '../../../agents/echoes.ts';
import type { InputSettings } from '../../../agents/input.ts';
import { MIN_MATCH_CHARS } from '../../../agents/pasted.ts';
import type { Reading } from '../../../agents/reading.ts';
import { withoutWhitespace } from '../../../system/text.ts';

const MARKER = /\[[^\]]*past[^\]]*\]/i;

/** Whether part of a person's draft is out of sight, behind a paste marker or above a full box. */
export function isPartlyHidden({ draft, draftClipped }: Reading, input: InputSettings | undefined): boolean {
  const isOwnMarker = input?.markers.some(({ match }) => match.test(withoutWhitespace(draft ?? '')));
  return draftClipped || MARKER.test(draft ?? '') || isOwnMarker === true;
}

/** The passages that could be the whole of a partly hidden draft: each holds all of it that showed. */
export function candidateTexts(draft: string, lines: Line[]): string[] {
  const parts = withoutWhitespace(draft).split(MARKER);
  return lines.flatMap(({ opens }, start) => {
    if (opens !== 'user' && !(opens === null && start === 0)) return [];
    const rest = lines.slice(start).map(({ compact }) => compact);
    const length = lines.slice(start).findIndex(({ closes }) => closes) + 1;
    const passage = rest.slice(0, length).join('');
    const holdsParts = parts.every((part) => rest.join('').includes(part));
    return holdsParts && !MARKER.test(passage) && rest.join('').length >= MIN_MATCH_CHARS ? [passage] : [];
  });
}
