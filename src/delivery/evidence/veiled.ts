import type { Reading } from '../../agents/reading.ts';
import { TELLING_LENGTH } from './box.ts';
import type { Line } from './echoes.ts';
import { squash } from './squash.ts';

const MARKER = /\[[^\]]*past[^\]]*\]/i;

/** Whether part of a person's draft is out of sight, behind a paste marker or above a full box. */
export function isVeiled({ draft, draftClipped }: Reading): boolean {
  return draftClipped || MARKER.test(draft ?? '');
}

/** The passages that could be a veiled draft in full: they hold all of it that showed, and are no marker. */
export function unveilings(draft: string, lines: Line[]): string[] {
  const parts = squash(draft).split(MARKER);
  return lines.flatMap(({ opens }, start) => {
    if (opens !== 'user' && !(opens === null && start === 0)) return [];
    const rest = lines.slice(start).map(({ squashed }) => squashed);
    const length = lines.slice(start).findIndex(({ closes }) => closes) + 1;
    const passage = rest.slice(0, length).join('');
    const holdsParts = parts.every((part) => rest.join('').includes(part));
    return holdsParts && !MARKER.test(passage) && rest.join('').length >= TELLING_LENGTH ? [passage] : [];
  });
}
