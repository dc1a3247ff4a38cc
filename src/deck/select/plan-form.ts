import { mayYetBeAnswered } from '../../delivery/reply.ts';
import { formatClock } from '../../system/time.ts';
import { bufferOf, textOf } from '../editor/editor.ts';
import { describeTyped, type Earlier, type TimeField } from '../editor/send-settings.ts';
import { viewport } from '../editor/wrapping.ts';
import { type Point, scrollTo } from '../geometry.ts';
import { findAgent } from '../store/agent-refs.ts';
import type { PlanForm } from '../store/plan-form.ts';
import type { DeckState } from '../store/state.ts';

export interface FormRow {
  label: string;
  value: string;
  /** What the value means, or what to write. */
  aside: string;
  isCurrent: boolean;
}

export const LABEL_WIDTH: number = '▸ Goes at  '.length;
export const VALUE_WIDTH = 12;

const FIELDS: Record<TimeField, { label: string; empty: string }> = {
  at: { label: 'Goes at', empty: 'now; or write 06:00, or 2h' },
  due: { label: 'Due by', empty: 'never; or write 06:00, or 2h' },
};

export function timeFieldOf({ cursor }: PlanForm): TimeField | undefined {
  return cursor === 'at' || cursor === 'due' ? cursor : undefined;
}

/** The form's cursor is on an earlier message, where letters are keys and not text. */
export function isPicking({ focus, planForm }: DeckState): boolean {
  return focus === 'composer' && planForm !== null && !timeFieldOf(planForm);
}

/** Newest first: the messages that may yet be answered on the recipients' host, and any that is chosen already. */
export function earlierChoices(state: DeckState): (Earlier & { about: string })[] {
  const { overview, planForm, settings, recipients } = state;
  const chosen = [...settings.after, ...(planForm?.after ?? [])];
  const hosts = recipients.map((ref) => findAgent(state, ref)?.host ?? null);
  const listed = (overview?.receipts ?? [])
    .filter(
      (receipt) =>
        (mayYetBeAnswered(receipt) && hosts.every((host) => host === (receipt.host ?? null))) ||
        receipt.id === planForm?.cursor ||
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

/** The places of the form's cursor, from the top. */
export function formRows(state: DeckState): string[] {
  return ['at', 'due', ...earlierChoices(state).map(({ id }) => id)];
}

export function selectPlanForm(state: DeckState, height: number): { rows: FormRow[]; cursor: Point } | null {
  const { planForm: form, now, focus } = state;
  if (!form || focus !== 'composer') return null;
  const box = (field: TimeField): ReturnType<typeof viewport> =>
    viewport(bufferOf(form[field]), { width: VALUE_WIDTH, height: 1 });
  const times = (['at', 'due'] as const).map((field) => {
    const typed = textOf(form[field]).trim();
    return {
      label: FIELDS[field].label,
      value: box(field).rows[0] ?? '',
      aside: typed ? (describeTyped(typed, now) ?? 'write 06:00, or 2h') : FIELDS[field].empty,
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
  const current = Math.max(
    rows.findIndex(({ isCurrent }) => isCurrent),
    0,
  );
  const top = scrollTo(current, rows.length, height);
  const field = timeFieldOf(form);
  return {
    rows: rows.slice(top, top + height),
    cursor: { x: LABEL_WIDTH + (field ? box(field).cursor.x : 1), y: current - top },
  };
}
