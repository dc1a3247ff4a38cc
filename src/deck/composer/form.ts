import { mayYetBeAnswered } from '../../delivery/reply.ts';
import { describeTime, readTimes } from '../../delivery/request.ts';
import { widthOf } from '../../system/ansi/width.ts';
import { formatAge, formatClock } from '../../system/time.ts';
import { agentOf } from '../agents/slice.ts';
import { type Edit, editorWith, inOneLine, textOf } from '../editor/editor.ts';
import { type Viewport, viewport } from '../editor/wrapping.ts';
import { scrollTo, step, textWidth } from '../geometry.ts';
import { receiptsOf } from '../mail/slice.ts';
import { arrows, type Binding } from '../shared/mode.ts';
import { notify } from '../shared/slice.ts';
import { dim, type Line } from '../text/line.ts';
import { titlePhrase } from '../text/panel.ts';
import { type Earlier, faultIn, TEXT_FIELDS, type TextField } from './send-settings.ts';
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

const RECOVER = 'recover';

const FIELDS: Record<TextField, { label: string; empty: string }> = {
  at: { label: 'Goes at', empty: 'now; or write 06:00, or 2h' },
  due: { label: 'Due by', empty: 'never; or write 06:00, or 2h' },
  check: { label: 'Check', empty: 'none; or a command, as npm test' },
};

function textFieldOf({ cursor }: ScheduleForm): TextField | undefined {
  return TEXT_FIELDS.find((field) => field === cursor);
}

function typedTexts({ at, due, check }: ScheduleForm): Record<TextField, string> {
  return { at: textOf(at).trim(), due: textOf(due).trim(), check: textOf(check).trim() };
}

/** The form's cursor is on a row to tick, where letters are keys and not text. */
export function isPicking({ focus, form }: ComposerState): boolean {
  return focus === 'composer' && form !== undefined && !textFieldOf(form);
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
  const gap = value && ' '.repeat(Math.max(VALUE_WIDTH - widthOf(value), 0) + 1);
  return [
    titlePhrase(`${isCurrent ? '▸' : ' '} ${label}`.padEnd(LABEL_WIDTH), isCurrent),
    { text: value + gap },
    dim(aside),
  ];
}

export function formViewport(state: ComposerState, form: ScheduleForm, height: number): Viewport<Line> {
  const box = (field: TextField): Viewport => {
    const width = field === 'check' ? textWidth(state.size) - LABEL_WIDTH - 1 : VALUE_WIDTH;
    return viewport(form[field].buffer, { width, height: 1 });
  };
  const typed = typedTexts(form);
  const meaningOf = (field: TextField): string => {
    if (field === 'check') return 'must exit 0';
    const at = readTimes(typed, state.now)[field];
    return at ? `${describeTime(at, state.now)}, in ${formatAge(at - state.now)}` : 'write 06:00, or 2h';
  };
  const texts = TEXT_FIELDS.map((field) => ({
    label: FIELDS[field].label,
    value: box(field).rows[0] ?? '',
    aside: typed[field] ? meaningOf(field) : FIELDS[field].empty,
    isCurrent: form.cursor === field,
  }));
  const recover = {
    label: 'Recover',
    value: form.recover === null ? '[ ] default' : form.recover ? '[x] on' : '[-] off',
    aside: 'after an outage, a limit or a failed check',
    isCurrent: form.cursor === RECOVER,
  };
  const earlier = earlierChoices(state).map(({ id, to, about }, index) => ({
    label: index === 0 ? 'After' : '',
    value: `[${form.after.some((each) => each.id === id) ? 'x' : ' '}] ${to}`,
    aside: about,
    isCurrent: form.cursor === id,
  }));
  const none = { label: 'After', value: '', aside: 'no message awaits an answer', isCurrent: false };
  const rows = [...texts, recover, ...(earlier.length > 0 ? earlier : [none])];
  const current = rows.findIndex(({ isCurrent }) => isCurrent);
  const top = scrollTo(current, rows.length, height);
  const field = textFieldOf(form);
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
  const { at, due, check, recover, after } = get().settings;
  set({
    form: {
      at: editorWith(at),
      due: editorWith(due),
      check: editorWith(check),
      recover,
      after,
      cursor: 'at',
    },
  });
}

export function editForm(deck: ComposerDeck, change: Edit): void {
  update(deck, (form) => {
    const field = textFieldOf(form);
    return field ? { [field]: inOneLine(change)(form[field]) } : {};
  });
}

function move(deck: ComposerDeck, by: number): void {
  const places = [...TEXT_FIELDS, RECOVER, ...earlierChoices(deck.get()).map(({ id }) => id)];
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

/** Recovery goes from the config's default to on, to off, and back. */
function tick(deck: ComposerDeck): void {
  if (deck.get().form?.cursor !== RECOVER) toggleEarlier(deck);
  else update(deck, ({ recover }) => ({ recover: recover === false ? null : !recover }));
}

function accept(deck: ComposerDeck): void {
  const { settings, now } = deck.get();
  // Enter on a message picks it, for one who has not ticked any with Space.
  if (deck.get().form?.after === settings.after && settings.after.length === 0) toggleEarlier(deck);
  const { form } = deck.get();
  if (!form) return;
  const next = { ...settings, ...typedTexts(form), after: form.after, recover: form.recover };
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
    help: 'After ctrl-t: switch recovery, or go after this message',
    hint: 'tick',
    when: isPicking,
    run: tick,
  },
  {
    keys: ['esc'],
    help: 'After ctrl-t: leave it as it was',
    hint: 'cancel',
    run: ({ set }) => set({ form: undefined }),
  },
];
