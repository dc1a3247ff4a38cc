// The outcomes that the judge's rules give, with their answers, causes and times.
import { failureIn } from '../agents/ending.ts';
import { resetOf } from '../agents/limit-reset.ts';
import { breaksOff, promisesMore } from './prose.ts';
import type { Shown } from './screen.ts';
import { type Facts, hasAnswered, RESUME_MS, type Situation } from './situation.ts';
import { type Answer, failure, type Turn } from './turn.ts';
import type { Work } from './work.ts';

export const TASKS_LOST = 'its background work never reported';

/** How the transcript ends the work, if the agent adds nothing. */
export function recordedEnd({ work, screen, tasks }: Situation): Turn | undefined {
  const end = work?.endSoFar;
  if (!end || tasks.length > 0) return undefined;
  const since = end.at ?? work.lastAt ?? null;
  if (end.kind === 'interrupted' || end.kind === 'aborted') return interrupted(since, end.text);
  if (end.kind === 'unknown') return unknown(end.text, since);
  if (work.hasLostTask) return unknown(TASKS_LOST, since);
  const answer = answerOf(work, screen);
  if (end.kind !== 'failed') {
    const isEmpty = end.kind === 'answered' && !work.hasActed;
    return isEmpty ? failure('', since, 'empty') : answered(answer, since);
  }
  // Gemini takes an empty reply for an error, even after words and a last tool call.
  if (answer.text && !end.failure && failureIn(end.text) === 'empty') return answered(answer, since);
  const failed = failure(end.text, since, end.failure, screen?.reading);
  return failed.failure === 'cut' && answer.text ? { ...failed, answer } : failed;
}

/** An answer that no record ends is not proved where it may have been cut, or have left work behind. */
export function doubted(turn: Turn, { work, screen, watch, isLate }: Situation): Turn {
  if (!turn.answer || work?.end) return turn;
  const { text } = turn.answer;
  const doubt = (why: string): Turn => ({ ...turn, ...unknown(why, turn.since) });
  if (!work && watch?.hasDelegated) return doubt('a subagent may still be at work');
  // Claude draws nothing for a wake-up that it has set. Only its own words tell.
  if (!work && !watch?.hasSeenTasks && promisesMore(text)) return doubt('it says that it will come back');
  const mayBeCut = (screen ? screen.hidesCuts : isLate) && breaksOff(text);
  return mayBeCut ? doubt('its reply seems to break off') : turn;
}

/** Copilot records only the last piece of a reply that met the output limit. The screen may still show the rest. */
function answerOf({ words, lacksWords }: Work, screen: Shown | undefined): Answer {
  if (!lacksWords) return { text: words, source: 'transcript' };
  const shown = screen?.end?.answer;
  return shown && shown.text.length > words.length
    ? shown
    : { text: words, source: 'transcript', isCut: true };
}

/** The screen has the last word on whether it goes on: after a long sleep, Claude asks for Enter instead. */
export function waitsOutLimit(s: Situation): Turn | false {
  const { limit } = s.screen?.reading ?? {};
  const end = s.work?.end;
  const resumes = limit ? limit.resumes && !hasAnswered(s.work) : end?.resumes && s.activity !== 'working';
  if (!resumes || s.screen?.isClosed) return false;
  const detail = limit?.notice ?? end?.text ?? null;
  const resumesAt = limitEnd(s, detail);
  const isOverdue = (s.now ?? 0) > (resumesAt ?? Infinity) + RESUME_MS;
  return (
    !isOverdue && { outcome: 'blocked', waitsFor: 'usage-limit', resumesAt, detail, since: end?.at ?? null }
  );
}

/** By the record, or else by the words. */
export function limitEnd({ work, screen, watch, now }: Situation, words: string | null): number | undefined {
  const shownAt = work?.end?.at ?? watch?.limitShownAt ?? now;
  const notice = `${words ?? ''} ${screen?.reading.limit?.notice ?? ''}`;
  return work?.end?.resetsAt ?? (shownAt === undefined ? undefined : resetOf(notice, shownAt));
}

/** A slash command such as `/clear` starts no turn, and has an empty answer. */
export function commandEnd({ work, typed = '' }: Facts): Turn | false {
  const at = work?.lastAt ?? null;
  return (
    !work?.hasActed &&
    /^\/[\w:-]+(\s|$)/.test(typed) &&
    answered({ text: '', source: at ? 'transcript' : 'screen' }, at)
  );
}

/** Cline saves a turn once it is over, so a prompt that was saved with no answer was cut. */
export function neverSaved({ work, isLate }: Facts): Turn | false | undefined {
  return work && isLate && interrupted(work.lastAt ?? null);
}

function answered(answer: Answer, since: number | null): Turn {
  return { outcome: 'answered', detail: null, since, answer };
}

export function interrupted(since: number | null, detail = ''): Turn {
  return { outcome: 'interrupted', detail: detail || null, since };
}

export function unknown(detail: string, since: number | null = null): Turn {
  return { outcome: 'unknown', detail, since };
}
