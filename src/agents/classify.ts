import type { Frame, PaneFacts } from '../system/ansi/frame.ts';
import { isBlank, rightEdgeOf, sliceRow } from '../system/ansi/row-text.ts';
import { parseRows, type Row } from '../system/ansi/rows.ts';
import { takeCells } from '../system/ansi/width.ts';
import { type Box, findBox } from './box.ts';
import { findDialog, questionOf } from './dialog.ts';
import { parseDialog } from './dialogs/parse.ts';
import { readBoxText } from './draft.ts';
import { lacksShades, readEntries, rowsAbove, thumbIsRaised, toHistory } from './history.ts';
import { identify } from './identify.ts';
import { markLookalikes } from './notices.ts';
import { type Page, withoutPanel } from './panel.ts';
import type { HistoryShape, Profile } from './profile.ts';
import type { Reading } from './reading.ts';
import { linesOf, type Regions, regionsAround, regionsWithoutBox, showsCursor } from './regions.ts';
import { findPattern, matchRules, saysQueued, strongest, type Verdict } from './rules.ts';
import { withEdgesRestored } from './shifted.ts';
import { type InnerPage, innerTmuxVerdict, withoutStatusLine } from './tracked/nested-tmux.ts';
import { shellVerdict } from './tracked/shell.ts';
import { splitWaiting } from './waiting.ts';
import { attachmentsOf, queueOf, splitWidgets } from './widgets.ts';

/** What a frame shows. Pure: the same frame always gives the same reading. */
export function classify(frame: Frame, profiles: readonly Profile[]): Reading {
  const profile = profileIn(frame, profiles);
  return profile
    ? classifyAs(profile, frame)
    : readingOf(null, { state: 'unknown', rule: 'no-agent', signs: [] });
}

export function profileIn({ tracked, argv }: Frame, profiles: readonly Profile[]): Profile | undefined {
  if (tracked) return profiles.find(({ kind }) => kind === tracked.kind);
  return argv
    .split(/\r?\n/)
    .map((commandLine) => identify(commandLine, profiles))
    .find(Boolean);
}

export function classifyAs(profile: Profile, frame: Frame): Reading {
  if (!profile.limit) return readFrame(profile, frame);
  const reading = profile.limit.run(() => {
    const reading = readFrame(profile, frame);
    // Stopped later, while evidence is judged, such a pattern would let a refused message pass for a delivered one.
    for (const { match } of profile.history.failures)
      for (const { text } of reading.history) match.test(text);
    return reading;
  });
  return reading ?? readingOf(profile, { state: 'unknown', rule: 'bad-profile', signs: [] });
}

function readFrame(profile: Profile, frame: Frame): Reading {
  const { rows, pane, box } = pageWithBox(profile, frame);
  const drawn = box ? readWithBox(profile, rows, pane, box) : readWithoutBox(profile, rows, pane);
  const stop =
    frame.tracked &&
    (innerTmuxVerdict(pageOf(frame), frame.tracked.innerWindow, box, profile.screen.panel) ??
      shellVerdict({ rows, pane }, box, drawn));
  const reading = stop ? readingOf(profile, stop) : drawn;
  const live = reading.state === 'scrolled' ? { ...reading, history: [] } : reading;
  // Under copy mode, a capture still shows the program's live screen.
  if (pane.pane_in_mode) return { ...live, state: 'scrolled', rule: 'copy-mode', signs: [] };
  const dialog = live.rule === 'dialog' && parseDialog(profile, rows, box);
  return dialog ? { ...live, dialog } : live;
}

/** The screen without any side panel, row for row, and its input box. */
export function pageWithBox(profile: Profile, frame: Frame): Page & { box: Box | null } {
  const { boxes } = profile;
  const { shiftedFooter, pageEdge } = profile.screen;
  const whole = pageOf(frame);
  const page = withoutPanel({ rows: withoutSidebar(whole.rows, pageEdge), pane: whole.pane }, profile);
  const box = findBox(page.rows, boxes);
  if (!shiftedFooter || (box && showsCursor(box, page.pane))) return { ...page, box };
  const rows = withEdgesRestored(page, shiftedFooter, boxes);
  return { ...page, rows, box: findBox(rows, boxes) };
}

export function pageOf({ ansi, pane, tracked }: Frame): InnerPage {
  const page = { rows: parseRows(ansi), pane };
  return tracked ? withoutStatusLine(page) : page;
}

function withoutSidebar(rows: Row[], pageEdge: RegExp | undefined): Row[] {
  const page = pageEdge && rows.findLast((row) => pageEdge.test(row.text))?.text.match(pageEdge)?.[0];
  return page ? rows.map((row) => sliceRow(row, 0, takeCells(row.text, page.length).length)) : rows;
}

function readWithBox(profile: Profile, rows: Row[], pane: PaneFacts, box: Box): Reading {
  const regions = regionsAround(box, rows, pane, profile);
  const { emptyHint } = profile.placeholder;
  const saysEmpty =
    emptyHint !== undefined && findPattern({ in: ['footer'], match: emptyHint }, regions) !== null;
  const { typed, placeholder } = readBoxText(box, profile, { rows, pane, saysEmpty });
  const seen = matchRules(profile.rules, { ...regions, placeholder: [placeholder.replace(/\s+/g, ' ')] });

  const shape = box.shape.history ?? profile.history;
  const above = readAbove(profile, shape, rowsAbove(rows, box.top, shape), seen, typed + placeholder);
  const draft = [...above.attachments, (box.shellMark ?? '') + typed].filter(Boolean).join('\n');
  const verdicts = [...above.verdicts, ...seen];
  if (thumbIsRaised(rows.slice(0, box.top), above.lastRow, rightEdgeOf(regions.edge?.[0]), shape.thumb))
    verdicts.push({ state: 'scrolled', rule: 'scrollbar', signs: [] });
  if (verdicts.length === 0) verdicts.push(...matchRules(profile.rules, { latest: above.latest }));
  // Not during a turn: a capture can then catch the cursor in the middle of a redraw.
  if (verdicts.length === 0 && draft === '' && lacksFocus(profile, box, pane))
    verdicts.push({
      state: 'blocked',
      rule: 'cursor-elsewhere',
      signs: [],
      question: 'The box does not have the focus',
    });
  const verdict = strongest(verdicts) ?? idleOrDraft(box, draft, regions.box ?? []);
  return {
    ...readingOf(profile, verdict),
    draft,
    draftClipped: box.clipped,
    queued: above.queue.length > 0 || saysQueued(seen),
    ...(cannotQueue(profile, regions) && { cannotQueue: true }),
    queue: above.queue,
    history: above.history,
    ...(lacksShades(rows.slice(0, box.top), shape) && { echoesUnmarked: true }),
    question: verdict.state === 'blocked' ? (verdict.question ?? questionOf(verdict.signs)) : null,
  };
}

function cannotQueue({ screen: { cannotQueue: match } }: Profile, regions: Regions): boolean {
  return match !== undefined && findPattern({ in: ['screen'], match }, regions) !== null;
}

function lacksFocus({ screen }: Profile, box: Box, pane: PaneFacts): boolean {
  const isKnown = pane.cursor_flag !== null && pane.cursor_y !== null;
  return screen.cursorShowsFocus === true && isKnown && !showsCursor(box, pane);
}

function idleOrDraft(box: Box, draft: string, signs: string[]): Verdict {
  if (box.shellMark !== null) return { state: 'draft', rule: 'shell-mode', signs };
  if (draft !== '' || box.clipped) return { state: 'draft', rule: 'text-in-box', signs };
  return { state: 'idle', rule: 'empty-box', signs };
}

function readWithoutBox(profile: Profile, rows: Row[], pane: PaneFacts): Reading {
  const regions = regionsWithoutBox(rows, pane);
  // A busy agent is typed into, so a spinner with no box must not read as busy.
  const seen = matchRules(profile.rules, regions).filter(({ state }) => state !== 'busy');
  const verdict = strongest(seen) ?? unrecognised(rows, pane);
  const reading = readingOf(profile, verdict);
  if (verdict.state !== 'blocked') return reading;

  const top = profile.dialog.top ? findDialog(rows, profile.dialog.top) : -1;
  const question = verdict.question ?? questionOf(linesOf(rows.slice(Math.max(top, 0))));
  if (top < 0) return { ...reading, question };
  const { queue, history } = readAbove(
    profile,
    profile.history,
    rowsAbove(rows, top, profile.history),
    seen,
    '',
  );
  return { ...reading, question, queued: queue.length > 0, queue, history };
}

function unrecognised(rows: Row[], pane: PaneFacts): Verdict {
  const asShellLeftIt = pane.alternate_on === 0 && pane.cursor_flag === 1 && pane.cursor_x === 0;
  if (rows.every(isBlank) || asShellLeftIt) return { state: 'starting', rule: 'nothing-drawn', signs: [] };
  return { state: 'unknown', rule: 'no-box', signs: [] };
}

interface Above extends Pick<Reading, 'queue' | 'history'> {
  verdicts: Verdict[];
  attachments: string[];
  latest: string[];
  /** The number of the conversation's last row. */
  lastRow: number;
}

/** Reads what lies above the box or dialog: widgets, then waiting messages, then the conversation. */
function readAbove(
  profile: Profile,
  shape: HistoryShape,
  rows: Row[],
  seen: Verdict[],
  boxText: string,
): Above {
  const { shown, rest } = splitWidgets(rows, profile.widgets, {
    boxText,
    working: seen.some(({ state }) => state === 'busy'),
  });
  const verdicts = shown.flatMap(({ widget: { state, name }, lines }): Verdict[] =>
    state ? [{ state, rule: name, signs: lines.map((line) => line.trim()) }] : [],
  );
  const live = [...seen, ...verdicts];
  const listed = shown.flatMap(queueOf);
  const { taken, queue } = splitWaiting(readEntries(rest, shape), shape, {
    working: live.length > 0,
    suspected: listed.length === 0 && (saysQueued(seen) || live.some(({ state }) => state === 'blocked')),
  });
  if (queue.length > 0) verdicts.push({ state: 'busy', rule: 'queue', signs: queue });
  return {
    verdicts,
    attachments: shown.flatMap(attachmentsOf),
    queue: [...queue, ...listed],
    // A menu is drawn over the conversation.
    history: shown.some(({ widget }) => widget.name === 'menu')
      ? []
      : toHistory(markLookalikes(taken, shape, live.length > 0)),
    lastRow: rest.length - 1,
    latest: linesOf(rest.slice(rest.findLastIndex(isBlank) + 1)),
  };
}

function readingOf(profile: Profile | null, { state, rule, signs }: Verdict): Reading {
  const kind = profile?.kind ?? null;
  return {
    kind,
    state,
    rule,
    signs,
    draft: null,
    draftClipped: false,
    queued: false,
    queue: [],
    history: [],
    question: null,
  };
}
