import { rightEdgeOf } from '../../system/ansi/row-text.ts';
import type { Row } from '../../system/ansi/rows.ts';
import type { Box } from '../box.ts';
import { findDialog } from '../dialog.ts';
import type { DialogShape, Profile } from '../profile.ts';
import type { DialogOption, ShownDialog } from '../reading.ts';
import { findButtons, findList, type Menu } from './options.ts';
import { readText, withoutBorders } from './text.ts';

/** Key hints and a footer. Options with more below them are part of the conversation. */
const MAX_ROWS_BELOW = 7;
const ESCAPE = '\x1b';
/** Enter ticks such an option, and answers nothing. */
const CHECKBOX = /^\[[ x✔✓]\] /;

/** The dialog on a screen that is known to have one open, or null if it is not of a form that can be answered. */
export function parseDialog(profile: Profile, screen: Row[], box: Box | null): ShownDialog | null {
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

  const { question, subject, isPermission, isShortened } = readText(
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
  return {
    question,
    subject,
    subjectCut: top < 0 || isShortened || (shape.cut?.test(lines.join('\n')) ?? false),
    options,
    control: { layout: menu.layout, selected: selected[0] ?? null, keys },
  };
}

function findMenu(rows: Row[], lines: string[], { pointer, buttons }: DialogShape): Menu | null {
  const width = Math.max(...rows.map(({ text }) => rightEdgeOf(text)));
  const [lowest] = [pointer && findList(lines, pointer, width), buttons && findButtons(rows, lines, buttons)]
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
