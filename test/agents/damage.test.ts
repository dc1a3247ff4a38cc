import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { classifyAs } from '../../src/agents/classify.ts';
import { STATES } from '../../src/agents/reading.ts';
import type { Frame } from '../../src/system/ansi/frame.ts';
import { stripControls } from '../../src/system/text.ts';
import { classify, PROFILES } from '../rig/profiles.ts';
import {
  captured,
  drawn,
  FRAMES,
  rowsOf,
  runs,
  SHOWN_BY_CURSOR,
  SHOWN_BY_STYLE,
  withCrlf,
  withoutColours,
  withoutFacts,
  withRows,
} from './frames.ts';

/** Each takes a number that says where, counted from the last row with text, since that is where a screen is read. */
const DAMAGES = {
  'top cut off': (frame, at) => withRows(frame, rowsOf(frame).slice(rowAt(frame, at))),
  'bottom cut off': (frame, at) => withRows(frame, rowsOf(frame).slice(0, rowAt(frame, at))),
  'row dropped': (frame, at) => withRows(frame, rowsOf(frame).toSpliced(rowAt(frame, at), 1)),
  'row blanked': (frame, at) => withRows(frame, rowsOf(frame).toSpliced(rowAt(frame, at), 1, '')),
  'bytes cut off': (frame, at) => ({
    ...frame,
    ansi: Buffer.from(frame.ansi)
      .subarray(0, -1 - at)
      .toString(),
  }),
  'escape broken': (frame, at) => {
    const escapes = [...frame.ansi.matchAll(/\x1b\[[\d;:]*m/g)].slice(-40);
    const { index = 0, 0: sequence = '' } = escapes[at % escapes.length] ?? {};
    const broken = at % 2 === 0 ? sequence.slice(1) : sequence.slice(0, -1);
    return {
      ...frame,
      ansi: frame.ansi.slice(0, index) + broken + frame.ansi.slice(index + sequence.length),
    };
  },
  'no colours': withoutColours,
  'no cursor': withoutFacts,
  CRLF: withCrlf,
} satisfies Record<string, (frame: Frame, at: number) => Frame>;

function rowAt(frame: Frame, at: number): number {
  const last = rowsOf(withoutColours(frame)).findLastIndex((row) => row.trim() !== '');
  return Math.max(last - (at % 20), 0);
}

/**
 * A damage that erases the draft's own text, or the very rows that show a dialog beside an empty box, leaves
 * a true picture of an idle agent. Nothing could tell the two apart, so such cases are left out.
 */
function isFair(frame: Frame, damaged: Frame): boolean {
  const { draft, signs } = classify(frame);
  if (draft === null) return true;
  const squeezed = (text: string) => stripControls(text).replace(/\s/g, '');
  const count = ({ ansi }: Frame, text: string) => squeezed(ansi).split(text).length;
  const vital = (draft === '' ? signs : draft.split('\n')).map(squeezed).filter((text) => text !== '');
  return vital.every((text) => count(damaged, text) >= count(frame, text));
}

const damages = fc.array(
  fc.tuple(fc.constantFrom(...(Object.keys(DAMAGES) as (keyof typeof DAMAGES)[])), fc.nat(1500)),
  { minLength: 1, maxLength: 3 },
);

describe.each(PROFILES)('$kind', (profile) => {
  const names = [...FRAMES.keys()].filter((name) => name.startsWith(`${profile.kind}/`));

  test('no damage turns a dialog or a draft into idle', () => {
    const guarded = names
      .filter((name) => !SHOWN_BY_STYLE.test(name) && !SHOWN_BY_CURSOR.test(name))
      // A usage limit is a notice in the conversation, above an empty box that is safe to type into.
      .filter((name) => !name.includes('/limit-'))
      .filter((name) => ['blocked', 'draft'].includes(classify(captured(name)).state));
    const property = fc.property(fc.constantFrom(...guarded), damages, (name, steps) => {
      const damaged = steps.reduce((frame, [damage, at]) => DAMAGES[damage](frame, at), captured(name));
      fc.pre(isFair(captured(name), damaged));
      expect(classify(damaged).state).not.toBe('idle');
    });
    fc.assert(property, runs(250));
  });

  test('any jumble of rows and bytes gets a reading', () => {
    const ownRow = fc.constantFrom(...new Set(names.flatMap((name) => rowsOf(captured(name)))));
    const row = fc.oneof({ arbitrary: ownRow, weight: 5 }, fc.string({ unit: 'binary' }));
    const place = fc.option(fc.nat(50));
    const property = fc.property(fc.array(row, { maxLength: 30 }), place, place, (rows, x, y) => {
      expect(STATES).toContain(classifyAs(profile, drawn('', rows, { cursor_x: x, cursor_y: y })).state);
    });
    fc.assert(property, runs(100));
  });

  // A pattern that is quadratic in the length of a row, or in their number, takes many seconds over these.
  test('a huge screen is read in linear time', () => {
    const idle = rowsOf(withoutColours(captured(`${profile.kind}/idle-after-reply`)));
    const rows = [...new Set(idle.map((row) => row.trimEnd()))];
    const runsOf = [' ', '─', '─ ', '\x1b[', '\x1b]', '1', 'a', '→ a', '┃ ', '… +1 '].map(
      (unit) => `${unit.repeat(40_000)}x`,
    );
    const screens = [
      ...runsOf.flatMap((long) => [
        [long, long],
        idle.map((row) => (row.trim() ? row.slice(0, 5) + long : row)).slice(-12),
      ]),
      ...runsOf.map((long) => idle.toSpliced(rowAt(drawn('', idle), 5), 0, long)),
      ...runsOf.map((long) => [...idle, `  ${long}`]),
      ...rows.map((row) => [...Array<string>(5000).fill(row), ...idle]),
    ];
    for (const screen of screens) {
      const frame = drawn('', screen);
      const before = process.cpuUsage();
      classifyAs(profile, frame);
      const shown = JSON.stringify(screen.map((row) => row.slice(0, 12)).slice(-14));
      expect(process.cpuUsage(before).user / 1e6, shown).toBeLessThan(1);
    }
  }, 120_000);
});
