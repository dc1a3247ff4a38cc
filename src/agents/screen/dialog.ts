import type { Frame } from '../../system/ansi/frame.ts';
import { indentOf, type Row, rightEdgeOf } from '../../system/ansi/rows.ts';
import type { DialogShape, FormShape, Profile } from '../profile.ts';
import type { DialogOption, ShownDialog } from '../reading.ts';
import type { Box } from './box.ts';
import { findButtons, findList, type Menu } from './dialog-options.ts';
import { readForm } from './form.ts';
import { type Page, pageWithBox } from './page.ts';

/** Key hints and a footer. Options with more below them are part of the conversation. */
const MAX_ROWS_BELOW = 7;
const ESCAPE = '\x1b';
/** Enter ticks such an option, and answers nothing. */
const CHECKBOX = /^\[[ x✔✓]\] /;

const BORDERS_AND_SPINNERS = /[\u2500-\u259f\u2800-\u28ff]/g;

const LEFT_BORDERS = /^(?: *[│┃])+/;
const RIGHT_BORDERS = /[ │┃█▀▄]+$/;
const EDGE = /^ *[\u2500-\u259f]{3,}$/;
/** Claude writes a passing notice into it. */
const TOP_EDGE = /^ *[\u2500-\u259f]{3,}( .* ▔)?$/;
/** How agents say that they left something out: "... 12 hidden", "[…55ch elided…]", or an arrow to scroll by. */
const OMISSION =
  /(…|\.\.\.) ?(first |last |\+)?\d+ ?(more|hidden|lines?|ch(ar\w*)?)\b|[[(…][^\n[(…]{0,30}\b(elided|truncated|omitted)\b|…$| {2}[↑↓]$/m;

interface DialogText {
  question: string;
  subject: string;
  isPermission: boolean;
  isWhole: boolean;
}

/** The dialog on a screen that is known to have one open, or null if it is not of a form that can be answered. */
export function parseDialog(profile: Profile, page: Page, box: Box | null): ShownDialog | null {
  const { forms, plan } = profile.dialog;
  const lines = page.rows.map(({ text }) => withoutBorders(text));
  let dialog: ShownDialog | null = null;
  for (const form of forms) dialog ??= parseForm(profile.dialog, form, page.rows, lines);
  dialog ??= parseMenu(profile, page, box);
  if (!dialog) return null;
  // A model can call an option of its own "Other", but the agent's comes last.
  for (const option of dialog.options.slice(dialog.control.form ? -1 : 0))
    if (replyShape(profile, dialog.control).needsText?.test(option.label)) option.takesText = true;
  if (!plan?.match.test(lines.join('\n').trimEnd())) return dialog;
  // Kimi and Codex print the plan in the conversation, where it scrolls away.
  return { ...dialog, offersPlan: true, subjectCut: dialog.subjectCut || dialog.subject === '' };
}

export function replyShape({ dialog }: Profile, { form }: ShownDialog['control']): FormShape | DialogShape {
  return dialog.forms.find(({ key }) => key === form) ?? dialog;
}

/** The text in the reply field of a dialog with this `control`. Null unless the frame shows that the field has the keys. */
export function typedIn(
  profile: Profile,
  control: ShownDialog['control'],
  frame: Frame,
  shown: ShownDialog | undefined,
): string | null {
  const { field } = replyShape(profile, control);
  if (field) {
    const lines = pageWithBox(profile, frame).rows.map(({ text }) => withoutBorders(text));
    const find = (): RegExpExecArray | null => field.exec(lines.join('\n').trimEnd());
    const match = profile.limit ? profile.limit.run(find) : find();
    return match ? (match.groups?.typed ?? '') : null;
  }
  const selected = shown?.options.find(({ number }) => number === shown.control.selected);
  if (!selected || shown?.control.form !== control.form) return null;
  return selected.takesText ? '' : selected.label;
}

function parseForm(shape: DialogShape, form: FormShape, rows: Row[], lines: string[]): ShownDialog | null {
  const topRow = form.top ?? shape.top;
  const top = topRow ? findDialog(rows, topRow) : -1;
  const read = readForm(form, rows.slice(Math.max(top, 0)), lines.slice(Math.max(top, 0)));
  if (!read) return null;
  const { question, items, step, isCut, scrolls } = read;
  const [selected, ...alsoSelected] = items.filter(({ isSelected }) => isSelected);
  if (!form.keys && (!selected || alsoSelected.length > 0)) return null;
  const offered = form.keys
    ? Object.keys(form.keys).map((label, at) => ({ number: at + 1, label, ticked: undefined }))
    : items.filter(({ role }) => role === 'option');
  const subject = dedent(read.subject.split('\n').filter((row) => !EDGE.test(row)));
  return {
    question,
    subject,
    subjectCut: top < 0 || isCut || OMISSION.test(`${question}\n${subject}`),
    options: offered.map(({ number, label, ticked }) => ({
      number,
      // Codex and Grok put a description in a column of its own.
      label: label.replace(/ {2,}/g, ' · '),
      effect: effectOf(label, shape, false),
      ...(ticked !== undefined && { ticked }),
    })),
    ...(scrolls && { optionsCut: true }),
    ...(step && { step }),
    control: {
      layout: 'list',
      selected: selected?.number ?? null,
      keys: Object.values(form.keys ?? {}),
      form: form.key,
      done: items.find(({ role }) => role === 'done')?.number,
    },
  };
}

function parseMenu(profile: Profile, { rows: screen, pane }: Page, box: Box | null): ShownDialog | null {
  const { dialog: shape } = profile;
  const isOverBox = box !== null && profile.widgets.some(({ name }) => name === 'dialog');
  const rows = isOverBox ? screen.slice(0, box.top) : screen.slice(box?.top ?? 0);
  const lines = rows.map(({ text }) => withoutBorders(text));
  const menu = findMenu(rows, lines, shape);
  if (!menu || lines.slice(menu.end).filter(Boolean).length > MAX_ROWS_BELOW) return null;

  const topRow = shape.textTop ?? shape.top;
  const top = topRow ? findDialog(rows.slice(0, menu.start), topRow) : -1;
  // Another dialog starts further down, so these options are quoted in the conversation above it.
  if (topRow && !shape.textTop && findDialog(rows, topRow) >= menu.end) return null;
  const selected = menu.items.flatMap(({ isSelected }, index) => (isSelected ? [index + 1] : []));
  const hasKeys = menu.items.every(({ key }) => key);
  if (isOverBox ? top < 0 || selected.length > 0 : !hasKeys && selected.length !== 1) return null;

  const { question, subject, isPermission, isWhole } = readText(
    lines.slice(Math.max(top, 0), menu.start),
    shape,
  );
  // A list with no heading and no question is a menu, such as the agent's settings.
  if (question === '' || (top < 0 && !/[?？]$/.test(question))) return null;
  const options = menu.items.map(({ label }, index) => ({
    number: index + 1,
    label,
    effect: effectOf(label, shape, isPermission),
  }));
  const keys = options.map(({ effect, label }, index) =>
    effect === 'deny' && shape.deny?.exec(label)?.groups?.escape ? ESCAPE : (menu.items[index]?.key ?? null),
  );
  const lastColumn = shape.hiddenColumns && pane.width ? pane.width - shape.hiddenColumns : Infinity;
  // The last column may hold a space, which a capture drops.
  const isClipped = lines.some(
    (line) => rightEdgeOf(line) >= lastColumn - 1 && subject.includes(line.trim()),
  );
  return {
    question,
    subject,
    subjectCut: top < 0 || !isWhole || isClipped || (shape.cut?.test(lines.join('\n')) ?? false),
    options,
    control: { layout: menu.layout, selected: selected[0] ?? null, keys },
  };
}

function findMenu(rows: Row[], lines: string[], { pointer = [], buttons }: DialogShape): Menu | null {
  const width = Math.max(...rows.map(({ text }) => rightEdgeOf(text)));
  const [lowest] = [
    ...pointer.map((mark) => findList(lines, mark, width)),
    buttons && findButtons(rows, lines, buttons),
  ]
    .flatMap((menu) => menu || [])
    .sort((a, b) => b.start - a.start);
  if (!lowest || lowest.items.length < 2) return null;
  return lowest.items.some(({ label }) => CHECKBOX.test(label)) ? null : lowest;
}

function effectOf(label: string, shape: DialogShape, isPermission: boolean): DialogOption['effect'] {
  if (shape.always?.test(label)) return 'always';
  if (!isPermission) return 'other';
  if (shape.deny?.test(label)) return 'deny';
  return shape.allow?.test(label) ? 'allow' : 'other';
}

/** The row where the lowest dialog starts, or -1. */
export function findDialog(rows: Row[], top: RegExp): number {
  const last = rows.findLastIndex((row) => top.test(row.text));
  return last < 0 ? -1 : rows.findLastIndex((row, at) => at < last && !top.test(row.text)) + 1;
}

/** What a dialog asks: its first question, which may wrap, or else its heading. */
export function questionOf(lines: string[]): string | null {
  const words = lines.map((line) => line.replace(BORDERS_AND_SPINNERS, ' ').replace(/\s+/g, ' ').trim());
  const at = words.findIndex((line) => /[\w'"`)\]]\?( |$)|？$/.test(line));
  if (at < 0) return words.find((line) => /\p{L}{2}/u.test(line)) ?? null;
  const start = words.findLastIndex(
    (line, index) => index <= at && !(/^\p{Ll}/u.test(line) && words[index - 1]),
  );
  return words
    .slice(start, at + 1)
    .join(' ')
    .replace(/(?<=\S\?) .*/, '');
}

/** Every character keeps its column. */
function withoutBorders(row: string): string {
  // A row of a command can start or end with a pipe, so an ASCII border counts only on both sides.
  const drawn = /^\|.*\|$/.test(row) ? `│${row.slice(1, -1)}│` : row;
  return drawn.replace(LEFT_BORDERS, (borders) => ' '.repeat(borders.length)).replace(RIGHT_BORDERS, '');
}

/** Splits the rows above a dialog's options into what it asks, and what about. */
function readText(rows: string[], { permission, heading, whole }: DialogShape): DialogText {
  const text = dedent(rows.slice(TOP_EDGE.test(rows[0] ?? '') ? 1 : 0));
  const groups = permission?.exec(text)?.groups;
  const { question = '', subject = '' } =
    groups ?? splitAtQuestion(text.split('\n').filter((row) => !heading?.test(row.trim())));
  // A form that the profile does not describe may scroll or drop rows with no sign.
  const isKnown = groups !== undefined || subject.trim() === '' || whole?.test(text) === true;
  return {
    question: question.replace(/\s+/g, ' ').trim(),
    subject: dedent(subject.split('\n').filter((row) => !EDGE.test(row))),
    isPermission: groups !== undefined,
    isWhole: isKnown && !OMISSION.test(subject),
  };
}

/** The question is the paragraph just above the options, if that is one. A plan further up may ask its own. */
function splitAtQuestion(rows: string[]): { question: string; subject: string } {
  const start = rows.findLastIndex((row) => row === '' || EDGE.test(row)) + 1;
  if (/[?？]$/.test(rows.at(-1) ?? ''))
    return { question: rows.slice(start).join(' '), subject: rows.slice(0, start).join('\n') };
  const question = questionOf(rows) ?? '';
  return { question, subject: rows.filter((row) => row.trim() !== question).join('\n') };
}

function dedent(rows: string[]): string {
  const indent = Math.min(...rows.filter((row) => row.trim() !== '' && !EDGE.test(row)).map(indentOf));
  return rows
    .map((row) => row.slice(Math.min(indent, indentOf(row))))
    .join('\n')
    .replace(/^\n+|\s+$/g, '');
}
