import { type Edit, type Editor, editorWith, textOf } from '../editor/editor.ts';
import { type Earlier, faultIn, type TimeField } from '../editor/send-settings.ts';
import { earlierChoices, formRows, timeFieldOf } from '../select/plan-form.ts';
import { step } from './selection.ts';
import type { Slice } from './state.ts';

/** The composer's times and earlier messages, while they are being set. Keys go to it, and not to the message. */
export interface PlanForm extends Record<TimeField, Editor> {
  after: Earlier[];
  /** A time field, or the id of an earlier message. New receipts cannot move it to another. */
  cursor: string;
}

export interface PlanFormSlice {
  planForm: PlanForm | null;
  openPlanForm(): void;
  editPlanForm(change: Edit): void;
  movePlanCursor(by: number): void;
  toggleEarlier(): void;
  acceptPlanForm(): void;
  cancelPlanForm(): void;
}

export const planFormSlice: Slice<PlanFormSlice> = (set, get) => {
  function update(change: (form: PlanForm) => Partial<PlanForm>): void {
    const { planForm } = get();
    if (planForm) set({ planForm: { ...planForm, ...change(planForm) } });
  }

  return {
    planForm: null,

    openPlanForm() {
      const { at, due, after } = get().settings;
      set({ planForm: { at: editorWith(at), due: editorWith(due), after, cursor: 'at' } });
    },

    editPlanForm: (change) =>
      update((form) => {
        const field = timeFieldOf(form);
        const edited = field && change(form[field]);
        return edited && !/[\n\t]/.test(textOf(edited).trim()) ? { [field]: edited } : {};
      }),

    movePlanCursor: (by) =>
      update(({ cursor }) => ({ cursor: step(formRows(get()), (row) => row === cursor, by) ?? cursor })),

    toggleEarlier: () =>
      update(({ after, cursor }) => {
        const others = after.filter(({ id }) => id !== cursor);
        const chosen = earlierChoices(get()).find(({ id }) => id === cursor);
        return {
          after:
            chosen && others.length === after.length ? [...after, { id: chosen.id, to: chosen.to }] : others,
        };
      }),

    acceptPlanForm() {
      const { settings, now, toggleEarlier, notify, changeSettings } = get();
      // Enter on a message picks it, for one who has not ticked any with Space.
      if (get().planForm?.after === settings.after && settings.after.length === 0) toggleEarlier();
      const form = get().planForm;
      if (!form) return;
      const next = {
        ...settings,
        at: textOf(form.at).trim(),
        due: textOf(form.due).trim(),
        after: form.after,
      };
      const fault = faultIn(next, now);
      if (fault) {
        update(() => ({ cursor: fault.field }));
        return notify(fault.text);
      }
      set({ planForm: null });
      changeSettings(next);
    },

    cancelPlanForm: () => set({ planForm: null }),
  };
};
