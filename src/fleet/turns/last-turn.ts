import type { TranscriptFormat } from '../../agents/transcripts/format.ts';
import type { Turn } from '../../turns/turn.ts';
import type { Observation } from '../observation.ts';
import { fitOf, lettersIn, lettersOf } from '../transcripts/fit.ts';
import { storeOf, writtenAt } from '../transcripts/locate.ts';
import { conditionOf, lastEntries, logAt } from '../transcripts/log.ts';
import { tiesIn } from '../transcripts/own.ts';
import type { Tie } from '../transcripts/tie.ts';
import { activityOf, underWay, unknown, WORKING } from './activity.ts';
import type { RecordedTurn } from './recorded.ts';
import { recordedEnd, unansweredEnd } from './recorded-end.ts';
import { lastRecordedTurn } from './records.ts';
import { echoesOf, fillsScreen, isMarkerFor, markedEchoes, showsSubagents } from './rows.ts';
import { lastRows, shownEnd } from './shown.ts';

/** How far back a rewind is looked for. */
const REWOUND_ENTRIES = 200;
const SAMPLE_CHARS = 30;
/** On a busy machine, Qwen Code writes an answer to its transcript well after it has drawn it. */
export const LATE_ANSWER_MS = 30_000;

export interface Recorded {
  format: TranscriptFormat;
  path: string;
  /** Where the transcript ended when it was read. */
  end: number;
  turn: RecordedTurn | undefined;
}

/**
 * An agent's latest turn, whoever typed it, and the transcript that told of it. `turn` is undefined where it has had
 * none, or that is not known. `typed` is the last text that readback typed into it.
 */
export function lastTurnOf(
  agent: Observation,
  typed?: string,
): { turn: Turn | undefined; recorded?: Recorded | undefined } {
  const live = underWay(agent.reading);
  if (live?.outcome === 'working') return { turn: live };
  const recorded = recordedOf(agent);
  return { turn: recorded ? fromRecords(recorded, agent) : (live ?? fromScreen(agent, typed)), recorded };
}

/** The last turn of the agent's current conversation. Undefined with no transcript that is certainly its own. */
export function recordedOf(agent: Observation, known?: Recorded): Recorded | undefined {
  const format = agent.profile.transcript;
  if (!format) return undefined;
  const ties = [...tiesIn(storeOf(agent), agent)];
  const tied = (tie: Tie): string[] => ties.flatMap(([path, each]) => (each === tie ? path : []));
  // After a new conversation begins, an agent may still hold the old one open.
  const [own] = tied('own').sort((a, b) => writtenAt(b) - writtenAt(a));
  const path = own ?? withShownFailure(format, tied('unsure'), agent);
  // Where echoes are marked, the last of them tells of a rewind.
  const suspects = path === undefined ? tied('unsure') : agent.reading.echoesUnmarked ? [path] : [];
  const rewound = withEarlierTurnShown(format, suspects, agent);
  if (rewound) return { format, path: rewound, end: logAt(format, rewound).end(), turn: undefined };
  if (!path) return undefined;
  const end = logAt(format, path).end();
  if (known?.turn && known.path === path && known.end === end) return known;
  if (conditionOf(format, path) !== 'known') return undefined;
  return { format, path, end, turn: lastRecordedTurn(format, path) };
}

/** A shared transcript is tied to a pane by an answer, and one whose first turn failed has none. */
function withShownFailure(format: TranscriptFormat, paths: string[], agent: Observation): string | undefined {
  const fitting = paths.filter((path) => {
    const { prompt, end } = lastRecordedTurn(format, path) ?? {};
    if (!prompt || !end || end.outcome === 'answered') return false;
    const isEchoed = echoesOf(agent.reading.history, prompt.text).length > 0;
    return isEchoed && fromScreen(agent, prompt.text)?.outcome === end.outcome;
  });
  return fitting.length === 1 ? fitting[0] : undefined;
}

/** After a rewind a pane no longer shows its transcript's last answer, and what it shows is an earlier turn's. */
function withEarlierTurnShown(
  format: TranscriptFormat,
  paths: string[],
  agent: Observation,
): string | undefined {
  if (activityOf(agent.reading) !== 'resting') return undefined;
  const letters = lettersIn(agent.reading.history);
  return paths.find((path) => {
    const turn = lastRecordedTurn(format, path);
    if (!turn?.prompt) return false;
    const isLastShown =
      echoesOf(agent.reading.history, turn.prompt.text).length > 0 ||
      fitOf([{ by: 'agent', text: turn.words, at: undefined }], letters).depth > 0;
    if (isLastShown && !turn.isRewound) return false;
    const entries = lastEntries(format, path, REWOUND_ENTRIES);
    return entries.some(({ by }, at) => by === 'user' && fitOf(entries.slice(at + 1), letters).isDistinctive);
  });
}

/** Whether an agent that looks idle has subagents at work in the background. */
export function awaitsSubagents(agent: Observation, recorded: Recorded | undefined): boolean {
  if (!agent.profile.screen.subagents) return false;
  if (recorded && !showsSubagents(agent)) return false;
  // Only the screen tells of those that an earlier turn started.
  return recorded?.turn?.awaitsSubagents || fromScreen(agent, undefined)?.outcome === 'working';
}

/** Whether the screen shows an answer to the last recorded prompt, and the transcript has none yet. */
export function isAnswerUnrecorded(agent: Observation, recorded: Recorded | undefined): boolean {
  if (!recorded?.turn?.prompt || recorded.turn.isRewound) return false;
  const { format, turn } = recorded;
  if (recordedEnd(format, turn, undefined) || !isShown(turn, agent)) return false;
  return fromScreen(agent, turn.prompt?.text)?.outcome === 'answered';
}

function fromRecords(recorded: Recorded, agent: Observation): Turn | undefined {
  const { format, turn } = recorded;
  const { reading } = agent;
  const activity = activityOf(reading);
  if (activity === 'dialog' && (!turn?.end || turn.awaitsSubagents)) return turn && underWay(reading);
  const isInView = activity === 'resting' || reading.state === 'starting' || reading.history.length > 0;
  if (!turn || turn.isRewound || (isInView && !isShown(turn, agent))) return undefined;
  if (awaitsSubagents(agent, recorded)) return WORKING;
  const end = turn.awaitsSubagents ? undefined : recordedEnd(format, turn, reading);
  if (turn.end && end) return end;
  if (activity === 'hidden') return end ?? WORKING;
  const shown = fromScreen(agent, turn.prompt?.text);
  return shown && shown.outcome !== 'answered'
    ? shown
    : (end ?? unansweredEnd(format, turn) ?? unknown('nothing shows how it ended'));
}

function fromScreen(agent: Observation, typed: string | undefined): Turn | undefined {
  const rows = lastRows(agent, typed);
  return rows && shownEnd(agent, rows);
}

/** Claude's `/rewind` and Codex's `/new` leave no record until the next prompt. They show only on the screen. */
function isShown({ prompt, words, end }: RecordedTurn, agent: Observation): boolean {
  const { history } = agent.reading;
  const asked = lettersOf(prompt?.text ?? '');
  const samples = [asked.slice(0, SAMPLE_CHARS), asked.slice(-SAMPLE_CHARS)];
  const echo = markedEchoes(agent).at(-1);
  const shown = lettersIn(history.slice(echo?.start, echo?.end));
  if (samples.some((sample) => shown.includes(sample))) return true;
  if (echo && prompt && isMarkerFor(prompt.text, agent, echo)) return true;
  // opencode draws an error like an echo.
  const written = [asked, lettersOf(end?.words ?? '')];
  if (echo)
    return written.some((text) => text.includes(lettersIn(history.slice(echo.start, echo.start + 1))));
  return fillsScreen(agent) || fitOf([{ by: 'agent', text: words, at: undefined }], shown).depth > 0;
}
