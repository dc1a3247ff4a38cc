import { mayYetBeAnswered } from '../../delivery/reply.ts';
import { describeTime, readTimes } from '../../delivery/request.ts';
import { widthOf } from '../../system/ansi/width.ts';
import { formatAge, formatClock } from '../../system/time.ts';
import { agentOf } from '../agents/slice.ts';
import { type Edit, editorWith, textOf } from '../editor/editor.ts';
import { type Viewport, viewport } from '../editor/wrapping.ts';
import { scrollTo, step } from '../geometry.ts';
import { receiptsOf } from '../mail/slice.ts';
import { arrows, type Binding } from '../shared/mode.ts';
import { notify } from '../shared/slice.ts';
import { dim, type Line } from '../text/line.ts';
import { titlePhrase } from '../text/panel.ts';
import { type Earlier, faultIn, TIME_FIELDS, type TimeField } from './send-settings.ts';
import { type ComposerDeck, type ComposerState, type ScheduleForm, setAndSave } from './slice.ts';

interface FormRow {
  label: string;
  value: string;
  /** What the value means, or what to write. */
  aside: string;
  isCurrent: boolean;
}

const LABEL_WIDTH = '▸ Goes at  '.length;
const VALUE_WIDTH = 12;

const FIELDS: Record<TimeField, { label: string; empty: string }> = {
  at: { label: 'Goes at', empty: 'now; or write 06:00, or 2h' },
  due: { label: 'Due by', empty: 'never; or write 06:00, or 2h' },
};

function timeFieldOf({ cursor }: ScheduleForm): TimeField | undefined {
  return TIME_FIELDS.find((field) => field === cursor);
}

function typedTimes({ at, due }: ScheduleForm): Record<TimeField, string> {
  return { at: textOf(at).trim(), due: textOf(due).trim() };
}

/** The form's cursor is on an earlier message, where letters are keys and not text. */
export function isPicking({ focus, form }: ComposerState): boolean {
  return focus === 'composer' && form !== undefined && !timeFieldOf(form);
}

/** Newest first: the messages that may yet be answered on the recipients' host, and any that is chosen already. */
function earlierChoices(state: ComposerState): (Earlier & { about: string })[] {
  const { form, settings, recipients } = state;
  const chosen = [...settings.after, ...(form?.after ?? [])];
  const hosts = recipients.map((ref) => agentOf(state, ref)?.host ?? null);
  const listed = receiptsOf(state)
    .filter(
      (receipt) =>
        (mayYetBeAnswered(receipt) && hosts.every((host) => host === (receipt.host ?? null))) ||
        receipt.id === form?.cursor ||
        chosen.some(({ id }) => id === receipt.id),
    )
    .map(({ id, to, createdAt, outcome, status, preview }) => ({
      id,
      to,
      about: `${formatClock(createdAt)} · ${outcome ?? status} · ${preview}`,
    }));
  const unlisted = new Map(chosen.map((each) => [each.id, { ...each, about: each.id }]));
  for (const { id } of listed) unlisted.delete(id);
  return [...listed.reverse(), ...unlisted.values()];
}

function formLine({ label, value, aside, isCurrent }: FormRow): Line {
  const gap = ' '.repeat(Math.max(VALUE_WIDTH - widthOf(value), 0) + 1);
  return [
    titlePhrase(`${isCurrent ? '▸' : ' '} ${label}`.padEnd(LABEL_WIDTH), isCurrent),
    { text: value + gap },
    dim(aside),
  ];
}

export function formViewport(state: ComposerState, form: ScheduleForm, height: number): Viewport<Line> {
  const box = (field: TimeField): Viewport => viewport(form[field].buffer, { width: VALUE_WIDTH, height: 1 });
  const typed = typedTimes(form);
  const times = TIME_FIELDS.map((field) => {
    const at = readTimes(typed, state.now)[field];
    const advice = typed[field] ? 'write 06:00, or 2h' : FIELDS[field].empty;
    return {
      label: FIELDS[field].label,
      value: box(field).rows[0] ?? '',
      aside: at ? `${describeTime(at, state.now)}, in ${formatAge(at - state.now)}` : advice,
      isCurrent: form.cursor === field,
    };
  });
  const earlier = earlierChoices(state).map(({ id, to, about }, index) => ({
    label: index === 0 ? 'After' : '',
    value: `[${form.after.some((each) => each.id === id) ? 'x' : ' '}] ${to}`,
    aside: about,
    isCurrent: form.cursor === id,
  }));
  const none = { label: 'After', value: '', aside: 'no message awaits an answer', isCurrent: false };
  const rows = [...times, ...(earlier.length > 0 ? earlier : [none])];
  const current = rows.findIndex(({ isCurrent }) => isCurrent);
  const top = scrollTo(current, rows.length, height);
  const field = timeFieldOf(form);
  return {
    rows: rows.slice(top, top + height).map(formLine),
    cursor: { x: LABEL_WIDTH + (field ? box(field).cursor.x : 1), y: Math.max(current, 0) - top },
  };
}

function update({ get, set }: ComposerDeck, change: (form: ScheduleForm) => Partial<ScheduleForm>): void {
  const { form } = get();
  if (form) set({ form: { ...form, ...change(form) } });
}

export function openForm({ get, set }: ComposerDeck): void {
  const { at, due, after } = get().settings;
  set({ form: { at: editorWith(at), due: editorWith(due), after, cursor: 'at' } });
}

export function editForm(deck: ComposerDeck, change: Edit): void {
  update(deck, (form) => {
    const field = timeFieldOf(form);
    const edited = field && change(form[field]);
    return edited && !/[\n\t]/.test(textOf(edited).trim()) ? { [field]: edited } : {};
  });
}

function move(deck: ComposerDeck, by: number): void {
  const places = [...TIME_FIELDS, ...earlierChoices(deck.get()).map(({ id }) => id)];
  update(deck, ({ cursor }) => ({ cursor: step(places, (place) => place === cursor, by) ?? cursor }));
}

function toggleEarlier(deck: ComposerDeck): void {
  update(deck, ({ after, cursor }) => {
    const others = after.filter(({ id }) => id !== cursor);
    const chosen = earlierChoices(deck.get()).find(({ id }) => id === cursor);
    const isNew = chosen && others.length === after.length;
    return { after: isNew ? [...after, { id: chosen.id, to: chosen.to }] : others };
  });
}

function accept(deck: ComposerDeck): void {
  const { settings, now } = deck.get();
  // Enter on a message picks it, for one who has not ticked any with Space.
  if (deck.get().form?.after === settings.after && settings.after.length === 0) toggleEarlier(deck);
  const { form } = deck.get();
  if (!form) return;
  const next = { ...settings, ...typedTimes(form), after: form.after };
  const fault = faultIn(next, now);
  if (fault) {
    update(deck, () => ({ cursor: fault.field }));
    notify(deck, fault.text);
  } else setAndSave(deck, { form: undefined, settings: next });
}

export const FORM_KEYS: Binding<ComposerState>[] = [
  { keys: ['enter', 'ctrl-t'], help: 'After ctrl-t: accept', hint: 'accept', run: accept },
  {
    keys: ['down', 'tab', 'ctrl-n'],
    help: 'After ctrl-t: next row',
    hint: arrows('move'),
    run: (deck) => move(deck, 1),
  },
  { keys: ['up', 'shift-tab', 'ctrl-p'], help: 'After ctrl-t: previous row', run: (deck) => move(deck, -1) },
  {
    keys: ['space'],
    help: 'After ctrl-t: go after this message, or not',
    hint: 'tick',
    when: isPicking,
    run: toggleEarlier,
  },
  {
    keys: ['esc'],
    help: 'After ctrl-t: leave it as it was',
    hint: 'cancel',
    run: ({ set }) => set({ form: undefined }),
  },
];
