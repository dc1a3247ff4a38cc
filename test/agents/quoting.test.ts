import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Reading } from '../../src/agents/reading.ts';
import type { Frame } from '../../src/system/ansi/frame.ts';
import { stripControls } from '../../src/system/text.ts';
import { classify, PROFILES } from '../rig/profiles.ts';
import { captured, FRAMES, rowsOf, runs, withoutColours, withoutFacts, withRows } from './frames.ts';

/** What each agent puts before the further rows of a reply, of an echo and of a draft. */
const GUTTERS: Record<string, { reply: string; echo: string; draft: string }> = {
  claude: { reply: '  ', echo: '  ', draft: '  ' },
  codex: { reply: '  ', echo: '  ', draft: '  ' },
  grok: { reply: '       ', echo: '       ', draft: '  │   ' },
  cursor: { reply: '  ', echo: '  ', draft: '    ' },
  gemini: { reply: '  ', echo: '   ', draft: '   ' },
  opencode: { reply: '     ', echo: '  ┃  ', draft: '  ┃  ' },
  kilo: { reply: '     ', echo: '  ┃  ', draft: '  ┃  ' },
  cline: { reply: '   ', echo: '   ', draft: '  ' },
  copilot: { reply: '   ', echo: '   ', draft: '  ' },
  pi: { reply: ' ', echo: ' ', draft: '' },
  kimi: { reply: '   ', echo: '    ', draft: ' │   ' },
  omp: { reply: ' ', echo: ' ', draft: '   ' },
  qwen: { reply: '    ', echo: '    ', draft: '  ' },
};
const SCREENS = ['idle-after-reply', 'draft-one-line', 'busy-streaming', 'permission-dialog'];
const WORDS = {
  reply: /Mock reply|Streaming sentence|Line \d+ of|Understood\./,
  // Codex repeats the first message in its status line.
  echo: /(?<!· )hello there|(STREAM|TOOLPERM|HOLDOPEN) please|DO(SLOW|TOOL)|Say that you|CASEASK/,
};

/** The live end of every screen of every agent, narrowed so that a quote of it needs no wrapping. */
const LIVE_ENDS = [...FRAMES.values()].map((frame) =>
  rowsOf(withoutColours(frame))
    .map((row) =>
      row
        .replace(/(.)\1{12,}/g, (run) => run.slice(0, 12))
        .slice(0, 90)
        .trimEnd(),
    )
    .filter((row, at, rows) => row !== '' || rows[at - 1] !== '')
    .slice(-14),
);
const quote = fc
  .tuple(fc.constantFrom(...LIVE_ENDS), fc.nat(13), fc.integer({ min: 1, max: 14 }), fc.boolean())
  .map(([rows, from, count, flush]) =>
    rows.slice(from, from + count).map((row) => (flush ? row.trim() : row)),
  );
const prose = fc.array(fc.string({ unit: 'grapheme', maxLength: 30 }), { maxLength: 3 });
const anyText = fc.array(fc.oneof({ arbitrary: quote, weight: 4 }, prose), { minLength: 1, maxLength: 3 });

/** The frame with more rows in its last reply or echo. */
function saying(frame: Frame, words: RegExp, lines: string[]): Frame {
  const rows = rowsOf(frame);
  const at = rows.findLastIndex((row) => words.test(stripControls(row)));
  if (at < 0) throw new Error(`The frame does not show ${words}.`);
  const { cursor_y: y } = frame.pane;
  const pane = { ...frame.pane, cursor_y: y !== null && y > at ? y + lines.length : y };
  return withRows({ ...frame, pane }, rows.toSpliced(at + 1, 0, ...lines));
}

function outcome(frame: Frame): Pick<Reading, 'state' | 'draft' | 'queued'> {
  const { state, draft, queued } = classify(frame);
  // During a turn, a quoted queue tag may count as a waiting message: that delays a receipt, but never turns one green.
  return { state, draft, queued: ['idle', 'draft'].includes(state) && queued };
}

describe.each(PROFILES)('$kind', ({ kind }) => {
  const screens = SCREENS.map((screen) => `${kind}/${screen}`).filter((name) => FRAMES.has(name));

  test.each(['reply', 'echo'] as const)('nothing that a %s says changes the state or the draft', (part) => {
    const shown = screens.filter((name) => WORDS[part].test(withoutColours(captured(name)).ansi));
    const gutter = GUTTERS[kind]?.[part];
    const property = fc.property(fc.constantFrom(...shown), anyText, fc.boolean(), (name, text, bare) => {
      const frame = bare ? withoutFacts(withoutColours(captured(name))) : captured(name);
      const lines = text.flat().map((line) => gutter + line);
      expect(outcome(saying(frame, WORDS[part], lines))).toEqual(outcome(frame));
    });
    fc.assert(property, runs(100));
  });

  test('nothing that a draft says makes the box look empty', () => {
    const frame = captured(`${kind}/draft-one-line`);
    const typed = new RegExp(classify(frame).draft ?? '');
    const gutter = GUTTERS[kind]?.draft;
    const property = fc.property(anyText, (text) => {
      const lines = text.flat().map((line) => gutter + line);
      const { state, draft } = classify(withoutFacts(saying(frame, typed, lines)));
      expect(state).not.toBe('idle');
      expect(draft).not.toBe('');
    });
    fc.assert(property, runs(100));
  });
});
