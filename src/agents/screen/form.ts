import { indentOf, type Row, rightEdgeOf, styleAt } from '../../system/ansi/rows.ts';
import type { FormShape } from '../profile.ts';
import { hasWrapped, labelOf, type MenuLine } from './dialog-options.ts';

const EMPTY_BOXES = ' •☐';
const TAB = /(?:▸ )?[^\s│▸]+(?: [^\s│▸]+)*/g;

interface FormItem {
  number: number;
  label: string;
  isSelected: boolean;
  /** Undefined where it is no checkbox. */
  ticked: boolean | undefined;
  /** `done` is the row on which Enter goes on. */
  role: 'option' | 'hidden' | 'done';
}

/** A model's own question, or another dialog that one of the profile's `forms` describes. */
export interface Form {
  question: string;
  subject: string;
  items: FormItem[];
  step: { number: number; of: number } | undefined;
  isCut: boolean;
  scrolls: boolean;
}

/** `rows` start at the form's top, and `lines` are the same without their borders. */
export function readForm(shape: FormShape, rows: Row[], lines: string[]): Form | null {
  const text = lines.join('\n').trimEnd();
  const match = new RegExp(shape.match, `${shape.match.flags}d`).exec(text);
  if (!match) return null;
  const { question = shape.question ?? '', subject = '', options, tabs, step, steps } = match.groups ?? {};
  const above = (group: string): string[] => text.slice(0, match.indices?.groups?.[group]?.[0]).split('\n');
  const items = options ? itemsOf(shape, options.split('\n'), rows, above('options').length - 1) : [];
  // A line of the question that starts with "1." has been taken for an option.
  if (items.some(({ number }, at) => number !== (items[0]?.number ?? 1) + at)) return null;
  const [row, column] = [rows[above('tabs').length - 1], above('tabs').at(-1)?.length ?? 0];
  const place =
    tabs && row && rows[0]
      ? currentTab(tabs, column, row, rows[0])
      : { number: Number(step), of: Number(steps) };
  const drawn = rows.map(({ text }) => text.trimEnd()).join('\n');
  return {
    question: question.replace(/\s+/g, ' ').trim(),
    subject,
    items,
    step: place.number > 0 && place.of > 1 ? place : undefined,
    isCut: shape.cut?.test(drawn) ?? false,
    scrolls: (items[0]?.number ?? 1) > 1 || (shape.scrolls?.test(drawn) ?? false),
  };
}

function currentTab(tabs: string, column: number, row: Row, top: Row): { number: number; of: number } {
  const all = [...tabs.matchAll(TAB)];
  const styles = all.map(({ 0: name, index }) => styleAt(row, column + index + name.length - 1));
  const marked = all.findIndex(({ 0: name, index }, at) => {
    const { bg, inverse, underline } = styles[at] ?? {};
    return /^[▸[]/.test(name) || inverse || underline || bg !== styleAt(top, column + index).bg;
  });
  // OpenCode 2 only makes it bold.
  const at = marked < 0 ? styles.findIndex(({ bold }) => bold) : marked;
  return { number: at + 1, of: all.length };
}

function itemsOf(shape: FormShape, lines: string[], rows: Row[], first: number): FormItem[] {
  const { pointer, option, done } = shape;
  const width = Math.max(...rows.map(({ text }) => rightEdgeOf(text)));
  const found: (Omit<FormItem, 'label'> & { lines: MenuLine[] })[] = [];
  for (const [at, drawn] of lines.entries()) {
    const isPointed = pointer !== undefined && isPointedAt(drawn, pointer);
    const line = isPointed ? drawn.replace(pointer, ' '.repeat(pointer.length)) : drawn;
    const last = found.at(-1);
    const isDone = last?.ticked !== undefined && done?.test(line);
    const start = isDone ? null : option?.exec(line);
    const text = line.slice(start?.[0].length).trim();
    const own = { text, column: line.length - text.length, isSelected: isPointed };
    const above = last?.lines.at(-1);
    const isRest = shape.wrapsInColumn && !isPointed && above && hasWrapped(above, own, width);
    if (isDone || (start && !isRest)) {
      const { number, box, hidden } = start?.groups ?? {};
      found.push({
        number: number ? Number(number) : (last?.number ?? 0) + 1,
        isSelected: pointer ? isPointed : standsOut(shape, rows, first + at, indentOf(line)),
        ticked: box === undefined ? undefined : !EMPTY_BOXES.includes(box),
        role: isDone ? 'done' : hidden === undefined ? 'option' : 'hidden',
        lines: [own],
      });
    } else if (text !== '') last?.lines.push({ ...own, text: drawn.trim() });
  }
  return found.map(({ lines, ...item }) => ({ ...item, label: labelOf(lines, width) }));
}

/** Copilot drops the space before the number of an option that wraps. */
function isPointedAt(line: string, pointer: string): boolean {
  const text = line.trimStart();
  return text.startsWith(pointer) && /^( |\d\. )/.test(text.slice(pointer.length));
}

function standsOut({ tinted }: FormShape, rows: Row[], at: number, column: number): boolean {
  const [top, row] = [rows[0], rows[at]];
  if (!top || !row) return false;
  const [edge, own] = [styleAt(top, column), styleAt(row, column)];
  return tinted
    ? own.bold || (own.fg !== null && own.fg === styleAt(top, indentOf(top.text)).fg)
    : own.bg !== edge.bg;
}
