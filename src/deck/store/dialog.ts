import type { DialogOption } from '../../agents/reading.ts';
import type { Api } from '../../api/api.ts';
import { choiceInWords } from '../../delivery/actions/choice.ts';
import type { Agent } from '../../fleet/agent.ts';
import {
  type Objection,
  objectionToAnswer,
  objectionToTyping,
  QUIET_MS,
  type Stroke,
  withStroke,
} from '../dialog-guard.ts';
import { dialogOnShow, optionOrReason } from '../select/answerable.ts';
import { byAttention } from '../select/attention.ts';
import { waitsForAnswer } from '../select/dialog.ts';
import { orderedAgents } from '../select/listed.ts';
import { firstRows, wrapLine } from '../text/wrap.ts';
import type { Slice } from './state.ts';

/** Answering the selected agent's dialog from the list. `dialog-guard.ts` has the rule for when a key may. */
export interface DialogSlice {
  /** Told of every read from the terminal, before its keys act. */
  noteStroke(stroke: Omit<Stroke, 'at'>): void;
  answerDialog(agent: Agent, key: string): void;
  typeAtDialog(agent: Agent): void;
}

const OBJECTIONS: Record<Objection, string> = {
  'not-alone': 'it came with other keys. Press it alone.',
  repeated: 'it may be held down. Pause, then press it once.',
  'after-another': 'it came right after another key. Pause, then press it again.',
  'before-another': 'another key came right after it. Press it alone.',
  unseen: 'the dialog has only just come on show. Read it, then press again.',
};
/** A timer this late means that the deck was stopped or the machine slept, and the operator may have gone. */
const LATEST_MS = 5000;
const MARGINS = 2;

export function dialogSlice(api: Pick<Api, 'choose'>): Slice<DialogSlice> {
  let strokes: Stroke[] = [];
  let shown: { dialog: string | null; since: number | null } = { dialog: null, since: null };
  let isAnswering = false;

  return (_set, get, store) => {
    store.subscribe((state, before) => {
      const dialog = dialogOnShow(state);
      // The size is set anew whenever the whole screen is drawn afresh, as after a suspend.
      if (dialog === shown.dialog && state.size === before.size) return;
      const next: typeof shown = { dialog, since: null };
      shown = next;
      // The time counts from when Ink has drawn it, which on a loaded machine is well after this change.
      if (dialog) setImmediate(() => Object.assign(next, { since: performance.now() }));
    });

    /** Runs `act` after the quiet time, if there is no objection to the latest stroke either now or then. */
    function afterQuiet(key: string, objection: (stroke: Stroke) => Objection | null, act: () => void): void {
      const stroke = strokes.at(-1);
      if (!stroke) return;
      const passes = (): boolean => {
        // Alt-y is taken for Esc and then y.
        const found = stroke.key === key ? objection(stroke) : 'not-alone';
        if (found) get().notify(`${key} was ignored: ${OBJECTIONS[found]}`);
        return !found;
      };
      const decide = (): void => {
        if (performance.now() - stroke.at > LATEST_MS)
          get().notify(`${key} was ignored: the deck was held up.`);
        else if (passes()) act();
      };
      // After a slow frame, a timer fires before the keys that came meanwhile are read.
      if (passes()) setTimeout(() => setImmediate(decide), QUIET_MS);
    }

    function selectNextBlocked(answered: Agent): void {
      const state = get();
      const others = orderedAgents(state).filter(
        (agent) => agent.key !== answered.key && waitsForAnswer(agent),
      );
      const [next] = byAttention(state, others);
      if (next) state.select(next);
    }

    async function choose(agent: Agent, { number }: DialogOption): Promise<void> {
      const stroke = strokes.at(-1);
      isAnswering = true;
      get().inform(`Answering ${agent.name}…`);
      await get().attempt(`The dialog of ${agent.name}`, async () => {
        const choice = await api.choose(agent.key, number, agent.dialog?.id);
        // An operator who has pressed anything since is at work on something else.
        if (strokes.at(-1) === stroke) selectNextBlocked(agent);
        const width = get().size.width - MARGINS;
        return firstRows(wrapLine(`${agent.name}: ${choiceInWords(choice)}`, width), 1, width).join('');
      });
      isAnswering = false;
    }

    return {
      noteStroke(stroke) {
        strokes = withStroke(strokes, { ...stroke, at: performance.now() });
      },

      answerDialog(agent, key) {
        const option = optionOrReason(get(), agent, key);
        if (typeof option === 'string') return get().notify(option);
        if (isAnswering) return get().notify(`${key} was ignored: the last answer is still on its way.`);
        afterQuiet(
          key,
          (stroke) => objectionToAnswer(stroke, strokes, shown.since),
          () => void choose(agent, option),
        );
      },

      typeAtDialog: (agent) =>
        afterQuiet(
          't',
          (stroke) => objectionToTyping(stroke, strokes),
          () => get().startTyping(agent),
        ),
    };
  };
}
