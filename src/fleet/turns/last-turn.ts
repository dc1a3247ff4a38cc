import { writtenAt } from '../../system/files/lines.ts';
import { once } from '../../system/memo.ts';
import { lettersOf } from '../../system/text.ts';
import { type Facts, judge, LAYOUT_MS, STALE_MS, turnIn } from '../../turns/judge.ts';
import {
  activityOf,
  echoesOf,
  fillsScreen,
  isMarkerFor,
  lastRows,
  markedEchoes,
  shownIn,
} from '../../turns/screen.ts';
import { releasedIn, type ShellNotes } from '../../turns/shells.ts';
import { type PastTurn, type Turn, WORKING } from '../../turns/turn.ts';
import type { Work } from '../../turns/work.ts';
import type { Observation } from '../observation.ts';
import { locationOf, lookupOf, writerOf } from '../transcripts/locate.ts';
import { ownersIn } from '../transcripts/own.ts';
import { Transcript } from '../transcripts/read.ts';
import { lettersIn, screenMatchOf } from '../transcripts/screen-match.ts';
import type { Owner } from '../transcripts/sessions.ts';
import { noteShells, toolsOf } from './tools.ts';

/** A transcript can be written this long after the screen is drawn, or before it. */
export const SETTLE_MS = 1500;
/** On a busy machine, Qwen Code writes an answer to its transcript well after it has drawn it. */
const LATE_ANSWER_MS = 30_000;
/** How far back a rewind is looked for. */
const REWOUND_ENTRIES = 200;
const SAMPLE_CHARS = 30;
/** The deck waits while this much of a conversation is parsed. */
const RECENT_CHARS = 2_000_000;

export interface RecordedWork {
  transcript: Transcript;
  /** Where the transcript ended when it was read. */
  end: number;
  /** Undefined in a new conversation, and after a rewind that left no record. */
  work: Work | undefined;
}

/**
 * An agent's latest turn, whoever typed it, and the transcript that told of it. `turn` is undefined where it has had
 * none, or that is not known. `typed` is the last text that readback typed into it.
 */
export function lastTurnOf(
  agent: Observation,
  typed?: string,
): { turn: Turn | undefined; recorded?: RecordedWork | undefined } {
  // A busy agent's transcript may not have the new prompt yet.
  const recorded = activityOf(agent.reading) === 'working' ? undefined : recordedOf(agent);
  if (recorded && !isLatest(recorded.work, agent)) return { turn: undefined, recorded };
  // Like a receipt, a recorded turn is `working` until there is news of it.
  return { turn: turnIn(judge(lastFacts(agent, recorded, typed))) ?? (recorded && WORKING), recorded };
}

/** The facts of an agent's latest turn. One look cannot wait, so a screen at rest counts as settled. */
export function lastFacts(
  agent: Observation,
  recorded: RecordedWork | undefined,
  typed?: string,
  shells: ShellNotes = shellsOf(agent, recorded),
): Facts {
  const { work, transcript } = recorded ?? {};
  const asked = work?.prompt?.text;
  const screen = shownIn(agent, asked, () => lastRows(agent, work ? asked : typed));
  // Only the screen tells of subagents that an earlier turn started.
  const hasOlderTasks = work && !work.awaitsTasks && screen.hasTasks && screen.end?.outcome === 'working';
  return {
    work: hasOlderTasks ? undefined : work,
    screen,
    releasedShells: releasedIn(shells),
    now: agent.at,
    typed: asked,
    isLate: transcript?.format.isLate,
    restedMs: LAYOUT_MS,
    // A blank screen with no record has had no turn, rather than one with an unknown end.
    quietMs: !work ? 0 : work.isReportDue ? agent.at - (work.lastAt ?? 0) : Infinity,
  };
}

/** What the shells of an agent's latest turn are doing, given what they were doing before. */
export function shellsOf(
  agent: Observation,
  recorded: RecordedWork | undefined,
  last?: ShellNotes,
): ShellNotes {
  if (!recorded?.work) return {};
  const { work, transcript } = recorded;
  const tools = once(() => toolsOf(agent, transcript, work.prompt?.at ?? writerOf(agent).startedAt));
  return noteShells(last, work, tools, agent);
}

/** Whether an agent that looks idle is in mid-turn: neither its transcript nor its screen ends its latest one. */
export function isOpenTurn(agent: Observation, recorded: RecordedWork): boolean {
  const { work, transcript } = recorded;
  if (!work || work.endSoFar || !isLatest(work, agent)) return false;
  const writer = writerOf(agent);
  // A conversation that was resumed may end in the turn during which its last process died.
  if ((work.prompt?.at ?? work.lastAt ?? 0) < writer.startedAt) return false;
  const facts = lastFacts(agent, recorded);
  if (turnIn(judge(facts))?.outcome !== 'unknown' || facts.screen?.end?.outcome === 'unknown') return false;
  const status = transcript.format.statusOf?.(lookupOf(writer));
  if (status === 'idle' && !work.hasActed) return false;
  // A turn can end with no record, as after a crash inside the agent. Only a sign of life holds its mail for longer.
  const quietSince = work.lastAt ?? 0;
  if (status === 'busy' || agent.at - quietSince < STALE_MS) return true;
  return work.isInTool && toolsOf(agent, transcript, quietSince).started.length > 0;
}

/** How the transcript alone ends a piece of work, if nothing more comes. */
export function pastTurnOf(work: Work, transcript: Transcript): Turn | undefined {
  const { isLate } = transcript.format;
  return turnIn(judge({ work, screen: undefined, typed: work.prompt?.text, isClosed: true, isLate }));
}

/** Whether the screen shows an answer to the last recorded prompt, and the transcript may yet get it. */
export function awaitsRecord(
  agent: Observation,
  recorded: RecordedWork | undefined,
  waitedMs: number,
): boolean {
  const work = recorded?.work;
  if (waitedMs >= LATE_ANSWER_MS || !work?.prompt || work.isRewound || work.endSoFar) return false;
  return isShown(work, agent) && shownEndOf(agent, work.prompt.text) === 'answered';
}

/** The turns at the end of an agent's transcript, oldest first. None if no transcript is certainly its own. */
export function recordedExchanges(agent: Observation): PastTurn[] {
  const recorded = recordedOf(agent);
  if (!recorded?.work) return [];
  const recent = recorded.transcript.recentWork(RECENT_CHARS);
  // A turn of many tool calls can be longer than all that was read.
  if (!recent.at(-1)?.prompt) recent.push(recorded.work);
  return recent.flatMap((work): PastTurn[] => {
    const { prompt } = work;
    if (!prompt || work.isRewound) return [];
    // Only the screen tells whether the last one still runs.
    const isOpen = work === recent.at(-1) && (!work.end || work.awaitsTasks);
    const turn = isOpen ? lastTurnOf(agent).turn : pastTurnOf(work, recorded.transcript);
    const { outcome = null, detail = null, answer = null } = turn ?? {};
    const at = prompt.at ?? work.lastAt ?? null;
    return [{ id: `turn ${at} ${prompt.text.slice(0, 40)}`, at, text: prompt.text, outcome, detail, answer }];
  });
}

/** The last work in the agent's current conversation. Undefined with no transcript that is certainly its own. */
export function recordedOf(agent: Observation, known?: RecordedWork): RecordedWork | undefined {
  const format = agent.profile.transcript;
  if (!format) return undefined;
  const owners = [...ownersIn(locationOf(agent), agent)];
  const open = (path: string): Transcript =>
    known?.transcript.path === path ? known.transcript : new Transcript(format, path);
  const ownedBy = (owner: Owner): Transcript[] =>
    owners.flatMap(([path, each]) => (each === owner ? open(path) : []));
  // After a new conversation begins, an agent may still hold the old one open.
  const [newest] = ownedBy('own').sort((a, b) => writtenAt(b.path) - writtenAt(a.path));
  const transcript = newest ?? withShownFailure(ownedBy('unsure'), agent);
  // Where echoes are marked, `isShown` tells of a rewind.
  const suspects = !transcript ? ownedBy('unsure') : agent.reading.echoesUnmarked ? [transcript] : [];
  const rewound = withEarlierTurnShown(suspects, agent);
  if (rewound) return { transcript: rewound, end: rewound.log.end(), work: undefined };
  if (!transcript) return undefined;
  const end = transcript.log.end();
  if (known?.work && known.transcript === transcript && known.end === end) return known;
  return transcript.condition() === 'known' ? { transcript, end, work: transcript.lastWork() } : undefined;
}

/** A pane is matched to a shared transcript by an answer, and one whose first turn failed has none. */
function withShownFailure(transcripts: Transcript[], agent: Observation): Transcript | undefined {
  const matching = transcripts.filter((transcript) => {
    const work = transcript.lastWork();
    if (!work?.prompt || !work.end || work.end.kind === 'answered') return false;
    const { text } = work.prompt;
    const isEchoed = echoesOf(agent.reading.history, text).length > 0;
    return isEchoed && shownEndOf(agent, text) === pastTurnOf(work, transcript)?.outcome;
  });
  return matching.length === 1 ? matching[0] : undefined;
}

/** After pi's `/tree`, the pane no longer shows its transcript's last answer, and shows an earlier one. */
function withEarlierTurnShown(transcripts: Transcript[], agent: Observation): Transcript | undefined {
  if (activityOf(agent.reading) !== 'resting') return undefined;
  const letters = lettersIn(agent.reading.history);
  return transcripts.find((transcript) => {
    const work = transcript.lastWork();
    if (!work?.prompt) return false;
    const isLastShown =
      echoesOf(agent.reading.history, work.prompt.text).length > 0 || showsWords(work, letters);
    if (isLastShown && !work.isRewound) return false;
    const said = transcript.lastSaid(REWOUND_ENTRIES);
    return said.some(
      ({ is }, at) => is === 'prompt' && screenMatchOf(said.slice(at + 1), letters).isDistinctive,
    );
  });
}

/** Whether the transcript's last work is still the last in the conversation. */
function isLatest(work: Work | undefined, agent: Observation): boolean {
  if (!work) return false;
  const { state, history } = agent.reading;
  const activity = activityOf(agent.reading);
  // A dialog can push the echo off the screen.
  if (activity === 'dialog' && (!work.end || work.awaitsTasks)) return true;
  const isInView = activity === 'resting' || state === 'starting' || history.length > 0;
  return !work.isRewound && (!isInView || isShown(work, agent));
}

/** Claude's `/rewind` and Codex's `/new` leave no record until the next prompt. They show only on the screen. */
function isShown(work: Work, agent: Observation): boolean {
  const { prompt, end } = work;
  const { history } = agent.reading;
  const asked = lettersOf(prompt?.text ?? '');
  const samples = [asked.slice(0, SAMPLE_CHARS), asked.slice(-SAMPLE_CHARS)];
  const echo = markedEchoes(agent).at(-1);
  const shown = lettersIn(history.slice(echo?.start, echo?.end));
  if (samples.some((sample) => shown.includes(sample))) return true;
  if (echo && prompt && isMarkerFor(prompt.text, agent, echo)) return true;
  // opencode draws an error like an echo.
  const written = [asked, lettersOf(end?.text ?? '')];
  if (echo)
    return written.some((text) => text.includes(lettersIn(history.slice(echo.start, echo.start + 1))));
  return fillsScreen(agent) || showsWords(work, shown);
}

function showsWords({ words }: Work, screenLetters: string): boolean {
  return screenMatchOf([{ is: 'words', text: words, at: undefined }], screenLetters).depth > 0;
}

function shownEndOf(agent: Observation, asked: string): Turn['outcome'] | undefined {
  return shownIn(agent, asked, () => lastRows(agent, asked)).end?.outcome;
}
