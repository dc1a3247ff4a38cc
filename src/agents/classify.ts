import type { Frame, PaneFacts } from '../system/ansi/frame.ts';
import { isBlank, type Row, rightEdgeOf } from '../system/ansi/rows.ts';
import { closingError } from './ending.ts';
import { identify } from './identify.ts';
import type { HistoryShape, Profile, Rule } from './profile.ts';
import type { Reading } from './reading.ts';
import { type Box, showsCursor } from './screen/box.ts';
import { findDialog, parseDialog, questionOf } from './screen/dialog.ts';
import { type BoxText, readBoxText } from './screen/draft.ts';
import { lacksShades, markLookalikes, readEntries, rowsAbove, thumbIsRaised } from './screen/history.ts';
import { toHistory } from './screen/notices.ts';
import { type Page, pageOf, pageWithBox } from './screen/page.ts';
import {
  matchRules,
  type Regions,
  regionsAround,
  regionsWithoutBox,
  rowTexts,
  saysQueued,
  shows,
  strongest,
  unfamiliar,
  type Verdict,
} from './screen/rules.ts';
import { limitOf, statusOf } from './screen/status.ts';
import { attachmentsOf, offersCommand, queueOf, splitWaiting, splitWidgets } from './screen/widgets.ts';
import { innerTmuxVerdict } from './tracked/nested-tmux.ts';
import { shellVerdict } from './tracked/shell.ts';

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
    // Try the patterns for failures now. A slow one that was stopped only while evidence is judged would match
    // nothing, and a message that a hook refused would count as delivered.
    for (const { match } of profile.history.failures)
      for (const { text } of reading.history) match.test(text);
    return reading;
  });
  return reading ?? readingOf(profile, { state: 'unknown', rule: 'bad-profile', signs: [] });
}

function readFrame(profile: Profile, frame: Frame): Reading {
  const { box, ...page } = pageWithBox(profile, frame);
  const drawn = box ? readWithBox(profile, page, box) : readWithoutBox(profile, page);
  const keysGoElsewhere =
    frame.tracked &&
    (innerTmuxVerdict(pageOf(frame), frame.tracked.innerWindow, box, profile.screen.panel) ??
      shellVerdict(page, box, drawn));
  const reading = keysGoElsewhere ? readingOf(profile, keysGoElsewhere) : drawn;
  const live = reading.state === 'scrolled' ? { ...reading, history: [] } : reading;
  // Under copy mode, a capture still shows the program's live screen.
  const { state, rule, question } = live;
  if (page.pane.pane_in_mode)
    return { ...live, state: 'scrolled', rule: 'copy-mode', signs: [], live: { state, rule, question } };
  const dialog = rule === 'dialog' && parseDialog(profile, page, box);
  return dialog ? { ...live, dialog } : live;
}

/** The box's text, and the regions around it with its placeholder among them. */
export function readAroundBox(profile: Profile, page: Page, box: Box): BoxText & { regions: Regions } {
  const regions = regionsAround(box, page, profile);
  const saysEmpty = shows(profile.placeholder.emptyHint, 'footer', regions);
  const text = readBoxText(box, profile, { ...page, saysEmpty });
  return { ...text, regions: { ...regions, placeholder: [text.placeholder.replace(/\s+/g, ' ')] } };
}

function readWithBox(profile: Profile, page: Page, box: Box): Reading {
  const { rows, pane } = page;
  const { typed, placeholder, regions } = readAroundBox(profile, page, box);
  const seen = matchRules(profile.rules, regions);

  const shape = box.shape.history ?? profile.history;
  const above = readAbove(profile, shape, rowsAbove(rows, box.top, shape), seen, typed + placeholder);
  const draft = [...above.attachments, (box.shellMark ?? '') + typed].filter(Boolean).join('\n');
  const verdicts = [...above.verdicts, ...seen];
  if (thumbIsRaised(rows.slice(0, box.top), above.lastRow, rightEdgeOf(regions.edge?.[0]), shape.thumb))
    verdicts.push({ state: 'scrolled', rule: 'scrollbar', signs: [] });
  if (verdicts.length === 0)
    verdicts.push(
      ...matchRules(rulesAtRest(profile), {
        ...regions,
        latest: above.latest,
        error: closingError(above.history),
      }),
    );
  // Not during a turn: a capture can then catch the cursor in the middle of a redraw.
  if (verdicts.length === 0 && draft === '' && lacksFocus(profile, box, pane))
    verdicts.push({
      state: 'blocked',
      rule: 'cursor-elsewhere',
      signs: [],
      question: 'The box does not have the focus',
    });
  if (verdicts.length === 0 && draft === '') verdicts.push(...unfamiliar(profile.screen.idle, regions));
  const footer = rowTexts(rows.slice(box.end));
  const verdict = strongest(verdicts) ?? idleOrDraft(box, draft, regions.box ?? []);
  return {
    ...readingOf(profile, verdict),
    draft,
    draftClipped: box.clipped,
    queued: above.queue.length > 0 || saysQueued(seen),
    queue: above.queue,
    history: above.history,
    ...(lacksShades(rows.slice(0, box.top), shape) && { echoesUnmarked: true }),
    question: verdict.state === 'blocked' ? (verdict.question ?? questionOf(verdict.signs)) : null,
    ...statusOf(profile, regions, above.widgetRows),
    ...(verdict.rule === 'usage-limit' && { limit: limitOf(profile, above.history, verdict.signs, footer) }),
  };
}

/** The rules that look at how the conversation ends. Their `unless` may look anywhere. */
export function rulesAtRest({ rules }: Profile): Rule[] {
  return rules.filter((rule) => rule.in.includes('latest') || rule.in.includes('error'));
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

function readWithoutBox(profile: Profile, page: Page): Reading {
  const { rows } = page;
  const regions = regionsWithoutBox(page);
  // A busy agent is typed into, so a spinner with no box must not read as busy.
  const seen = matchRules(profile.rules, regions).filter(({ state }) => state !== 'busy');
  const verdict = strongest(seen) ?? unrecognised(page);
  const reading = readingOf(profile, verdict);
  if (verdict.state !== 'blocked') return reading;

  const top = profile.dialog.top ? findDialog(rows, profile.dialog.top) : -1;
  const question = verdict.question ?? questionOf(rowTexts(rows.slice(Math.max(top, 0))));
  if (top < 0) return { ...reading, question };
  const above = rowsAbove(rows, top, profile.history);
  const { queue, history } = readAbove(profile, profile.history, above, seen, '');
  return { ...reading, question, queued: queue.length > 0, queue, history };
}

function unrecognised({ rows, pane }: Page): Verdict {
  const asShellLeftIt = pane.alternate_on === 0 && pane.cursor_flag === 1 && pane.cursor_x === 0;
  if (rows.every(isBlank) || asShellLeftIt) return { state: 'starting', rule: 'nothing-drawn', signs: [] };
  return { state: 'unknown', rule: 'no-box', signs: [] };
}

interface Above extends Pick<Reading, 'queue' | 'history'> {
  verdicts: Verdict[];
  attachments: string[];
  widgetRows: string[];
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
  const isOffered = offersCommand(shown, profile.input, boxText);
  const verdicts = shown
    .filter(({ widget }) => !(isOffered && widget.name === 'menu'))
    .flatMap(({ widget: { state, name }, lines }): Verdict[] =>
      state ? [{ state, rule: name, signs: lines.map((line) => line.trim()) }] : [],
    );
  const live = [...seen, ...verdicts];
  const listed = shown.flatMap(queueOf);
  const { taken, queue } = splitWaiting(readEntries(rest, shape, rows), shape, {
    working: live.length > 0,
    suspected: listed.length === 0 && (saysQueued(seen) || live.some(({ state }) => state === 'blocked')),
  });
  if (queue.length > 0) verdicts.push({ state: 'busy', rule: 'queue', signs: queue });
  // A menu is drawn over the conversation.
  const isCovered = shown.some(({ widget }) => widget.name === 'menu');
  return {
    verdicts,
    attachments: shown.flatMap(attachmentsOf),
    widgetRows: shown.flatMap(({ lines }) => lines),
    queue: [...queue, ...listed],
    history: isCovered ? [] : toHistory(markLookalikes(taken, shape, live.length > 0), profile.endings),
    lastRow: rest.length - 1,
    latest: isCovered ? [] : rowTexts(rest.slice(rest.findLastIndex(isBlank) + 1)),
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
