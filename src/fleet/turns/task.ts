import { oneLine } from '../../system/text.ts';
import { activityOf, lastEcho } from '../../turns/screen.ts';
import type { Turn } from '../../turns/turn.ts';
import type { Observation } from '../observation.ts';
import { lastTurnOf, pastTurnOf, recordedOf } from './last-turn.ts';

const PREVIEW_CHARS = 200;

/** The starts of an agent's latest prompt and of the answer to it. */
export interface Task {
  task: string | null;
  answerPreview: string | null;
}

export const NO_TASK: Task = { task: null, answerPreview: null };

/** From the transcript, else the screen. `typed` is the last text that readback typed into the agent. */
export function readTask(agent: Observation, typed: string | undefined): Task {
  const activity = activityOf(agent.reading);
  if (activity === 'resting') return endedTask(agent, typed);
  const recorded = recordedOf(agent);
  const work = recorded?.work?.isRewound ? undefined : recorded?.work;
  // A scrolled view may show any turn, so only the transcript can tell.
  if (activity === 'hidden')
    return taskOf(work?.prompt?.text, recorded && work && pastTurnOf(work, recorded.transcript));
  // The transcript may not have the new prompt yet.
  const isCurrent = work && !recorded?.transcript.format.isLate && (!work.end || work.awaitsTasks);
  return taskOf((isCurrent ? work.prompt?.text : undefined) ?? shownPrompt(agent, typed), undefined);
}

/** The last echo in view. */
export function shownPrompt(agent: Observation, typed: string | undefined): string | undefined {
  const echo = lastEcho(agent, typed);
  if (!echo || echo.isOurs) return echo && typed;
  return agent.reading.history
    .slice(echo.start, echo.end)
    .map(({ text }) => text)
    .join(' ');
}

function endedTask(agent: Observation, typed: string | undefined): Task {
  const { turn, recorded } = lastTurnOf(agent, typed);
  if (recorded) return turn ? taskOf(recorded.work?.prompt?.text, turn) : NO_TASK;
  const prompt = shownPrompt(agent, typed);
  const { task, answerPreview } = taskOf(prompt, turn);
  // An answer that has pushed its echo off the screen may have lost its own start too.
  return { task, answerPreview: answerPreview && prompt === undefined ? `…${answerPreview}` : answerPreview };
}

function taskOf(prompt: string | undefined, turn: Turn | undefined): Task {
  return {
    task: previewOf(prompt),
    answerPreview: previewOf(turn?.outcome === 'answered' ? turn.answer?.text : ''),
  };
}

function previewOf(text = ''): string | null {
  const characters = [...oneLine(text.trimStart().slice(0, PREVIEW_CHARS * 10))];
  const start = characters.slice(0, PREVIEW_CHARS).join('');
  return characters.length > PREVIEW_CHARS ? `${start}…` : start || null;
}
