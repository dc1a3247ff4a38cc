import type { Receipt } from '../../delivery/receipt.ts';
import { type Agent, isHeldUp, lastWorkOf, type StateStyle, stateStyle } from '../../fleet/agent.ts';
import { oneLine } from '../../system/text.ts';
import { formatAge, formatClock } from '../../system/time.ts';
import { outcomeNote } from '../../turns/wording.ts';
import { isWaiting, receiptsOf } from '../mail/slice.ts';
import { plainPreview } from '../markdown/render.ts';
import { memoise } from '../shared/slice.ts';
import {
  goesOnByItself,
  isAtLimit,
  isNew,
  isProblem,
  needOf,
  restsAfterFailure,
  waitingSince,
  wentDown,
} from './attention.ts';
import { type AgentsState, isMarked } from './slice.ts';

/** What an agent waits with, works on, or last said. */
export interface Activity {
  /** Set where the text is a message of readback's own. */
  id: string | null;
  text: string;
  /** It is what the operator must deal with, so a narrow list gives it a row of its own. */
  pressing: boolean;
}

export interface AgentRowView extends StateStyle {
  name: string;
  kind: string;
  age: string;
  branch: string;
  mail: number;
  /** The text of its `Activity`, unless that has a row of its own. */
  activity: string;
  activityId: string | null;
  /** It needs a person. */
  urgent: boolean;
  /** It ended a turn since it was last selected. */
  unread: boolean;
  /** False for an agent that is listed, despite the filter, because it is selected or marked. */
  matching: boolean;
  selected: boolean;
  marked: boolean;
}

export const FAILED_STYLE: StateStyle = { glyph: '✗', word: 'failed', colour: 'red' };
export const STALLED_STYLE: StateStyle = { glyph: '⊘', word: 'stalled', colour: 'red' };
export const NEW_STYLE: StateStyle = { glyph: '◆', word: 'new', colour: 'cyan' };
export const RECOVERING_STYLE: StateStyle = { glyph: '◷', word: 'recovering', colour: 'yellow' };
const LONGEST_ACTIVITY = 400;
const MINUTE_MS = 60_000;
const RESTING_STEP_MS = 15_000;

export const styleOf: (agent: Agent) => StateStyle = memoise((agent) => {
  if (goesOnByItself(agent) && !agent.unreachable)
    return agent.waitsFor === 'recovery' ? RECOVERING_STYLE : { ...RECOVERING_STYLE, word: 'usage limit' };
  if (wentDown(agent)) return { ...FAILED_STYLE, word: agent.ended ?? '' };
  if (restsAfterFailure(agent)) return FAILED_STYLE;
  if (agent.stall) return STALLED_STYLE;
  return isAtLimit(agent) ? { ...stateStyle(agent), word: 'usage limit' } : stateStyle(agent);
});

const inOneLine = (text: string): string => oneLine(text.slice(0, LONGEST_ACTIVITY));

/** The next line of a command must not pass for more arguments to the one before. */
const withBreaksShown = (subject: string): string => subject.trim().replace(/\n+/g, ' ↵ ');

export const activityOf: (agent: Agent) => Activity | null = memoise((agent) => {
  const { state, dialog, question, stuck, draft, draftId, task, answerPreview } = agent;
  const note = outcomeNote(lastWorkOf(agent));
  // The time comes first, since a narrow list cuts the rest.
  if (agent.resumesAt && goesOnByItself(agent) && !agent.unreachable) {
    const text = [`goes on at ${formatClock(agent.resumesAt)}`, agent.lastTurnDetail]
      .filter(Boolean)
      .join('; ');
    return { id: null, text: inOneLine(text), pressing: true };
  }
  if (note && isHeldUp(agent)) return { id: null, text: inOneLine(note), pressing: Boolean(agent.stall) };
  const asked =
    state === 'blocked' && (withBreaksShown(dialog?.subject ?? '') || dialog?.question || question);
  if (asked) return { id: null, text: inOneLine(asked), pressing: true };
  if (restsAfterFailure(agent))
    return { id: null, text: inOneLine(note ?? 'its last turn failed'), pressing: true };
  if (draft && (stuck || state === 'draft'))
    return { id: draftId, text: `“${inOneLine(draft)}”`, pressing: stuck };
  const text = state !== 'busy' && answerPreview ? plainPreview(answerPreview) : task;
  const mark = agent.endsWithQuestion ? 'asks: ' : '';
  return text ? { id: null, text: mark + inOneLine(text), pressing: false } : null;
});

/** How many messages wait for each agent, by key. */
const countMail = memoise((receipts: Receipt[]) => {
  const counts = new Map<string, number>();
  for (const { agent } of receipts.filter(isWaiting)) counts.set(agent, (counts.get(agent) ?? 0) + 1);
  return counts;
});

/** The agents whose work has had a follow-up, and is not yet done. */
const keysInRecovery = memoise(
  (receipts: Receipt[]) =>
    new Set(
      receipts.flatMap(({ agent, outcome, recover, followUps }) =>
        outcome === 'working' && recover && followUps.length > 0 ? agent : [],
      ),
    ),
);

/** Resting agents' ages count no seconds, and move on together. Otherwise a quiet fleet is drawn again every second. */
function ageOf(agent: Agent, now: number): string {
  if (agent.sinceKnown === false && !agent.stuck) return '?';
  if (agent.state !== 'idle' && agent.state !== 'exited') return formatAge(now - waitingSince(agent));
  const age = now - (now % RESTING_STEP_MS) - agent.since;
  return age < MINUTE_MS ? '<1m' : formatAge(age);
}

export function agentRow(
  state: AgentsState,
  agent: Agent,
  activity: Activity | null,
  matching: boolean,
): AgentRowView {
  const style = styleOf(agent);
  const isOnFollowUp = style.word === 'busy' && keysInRecovery(receiptsOf(state)).has(agent.key);
  return {
    name: agent.name,
    kind: agent.kind,
    ...style,
    ...(isOnFollowUp && { word: RECOVERING_STYLE.word }),
    age: ageOf(agent, state.now),
    branch: agent.branch ?? '',
    mail: countMail(receiptsOf(state)).get(agent.key) ?? 0,
    activity: activity?.text ?? '',
    activityId: activity?.id ?? null,
    urgent: isProblem(needOf(state, agent)),
    unread: isNew(state, agent),
    matching,
    selected: agent.key === state.selected?.key,
    marked: isMarked(state, agent),
  };
}
