import { basename } from 'node:path';
import { classifyAs } from '../../src/agents/classify.ts';
import type { Profile } from '../../src/agents/profile.ts';
import type { Reading } from '../../src/agents/reading.ts';
import { Turns } from '../../src/fleet/turns/turns.ts';
import { lettersOf } from '../../src/system/text.ts';
import { judge, REPORT_MS, turnIn } from '../../src/turns/judge.ts';
import { activityOf, rowsOf, shownIn } from '../../src/turns/screen.ts';
import { argumentsOf, isUnderWay, type Turn, WORKING } from '../../src/turns/turn.ts';
import { Watch } from '../../src/turns/watch.ts';
import { Work } from '../../src/turns/work.ts';
import { profileOf } from '../rig/profiles.ts';
import type { Fixture, Frame } from './fixture.ts';

const LOOK_MS = 250;
/** How long the last frame is left standing, so that the judge's timers run out. */
const AFTER_MS = 15_000;

/** What the model says when it is asked once more than its script foresaw. */
const UNSCRIPTED = 'Nothing more to do.';

export type Source = 'transcript' | 'screen';

/** Follows the fixture's work as a reader of an append-only log does: from its prompt on, each record once. */
function recordsOf({ agent, prompt, moments }: Fixture) {
  const format = profileOf(agent).transcript;
  const [decode, waiting] = [format.decoder(), new Map()];
  const isOurs = ({ record }) =>
    format
      .decoder()(record)
      .some(({ is, text }) => is === 'prompt' && [prompt, argumentsOf(prompt)].includes(text.trim()));
  const first = moments.flatMap(({ records = [] }) => records).find(isOurs);
  const state: { work?: Work; isClosed?: boolean } = {};
  let [path, next] = [first?.file ?? '', first?.position];
  return (changes = []) => {
    for (const change of changes) {
      // Claude moves its transcript to a worktree's folder, and carries out a plan in a new one.
      const hasMoved = format.mayMove && change.record && basename(change.file) === basename(path);
      if (change.file !== path && format.carriesOn?.(change.record, path)) {
        state.work.add({ ...decode(change.record)[0], kind: 'joined' });
        [path, next] = [change.file, change.position + 1];
      } else if ((hasMoved || change.file === path) && change.position >= next)
        waiting.set(change.position, change);
    }
    for (const { record, position, isSettled } of [...waiting.values()].sort(
      (a, b) => a.position - b.position,
    )) {
      if (state.isClosed || (record && isSettled === false)) break;
      waiting.delete(position);
      if (!record) continue;
      next = position + 1;
      state.work ??= new Work();
      state.isClosed = !decode(record).every((event) => state.work.add(event));
    }
    return state;
  };
}

const shellsOf = (work?: Work) => work?.tasks.filter(({ kind }) => kind === 'shell').map(({ task }) => task);

const readings = new WeakMap<Frame, Reading>();

/** Both sources share a frame's reading, unless being tracked may have changed it. */
function lookAt(profile: Profile, frame: Frame, source: Source) {
  const tracked = { kind: profile.kind, innerWindow: null };
  const reading = readings.get(frame) ?? classifyAs(profile, { ...frame, tracked });
  readings.set(frame, reading);
  if (source === 'screen') return { profile, frame, tracked, reading };
  return { profile, frame, reading: reading.state === 'unknown' ? classifyAs(profile, frame) : reading };
}

/** Follows a prompt in a tracked pane through the product's `Turns`, and stores what the ledger would. */
export function screenFollower(kind: string, text: string, takenAt: number) {
  const turns = new Turns({ of: () => undefined } as never);
  const prompt = { id: 'a', kind, text, typedAt: takenAt, takenAt, record: null, readCode: null };
  const stored = { turn: { ...WORKING, since: takenAt }, bookmark: undefined };
  return (look, at: number): Turn => {
    const followed = turns.follow(prompt, { ...look, at, tick: at }, true, stored);
    if (followed) stored.turn = { ...followed, since: followed.since ?? takenAt };
    stored.bookmark = followed?.bookmark ?? stored.bookmark;
    return stored.turn;
  };
}

/** `Turns` would read files and processes, which a fixture has only as records and events. */
function transcriptFollower({ prompt, sentAt, events }: Fixture) {
  // Only the list of processes tells that a shell of Gemini's or Kilo's has ended.
  const jobEndedAt = events.findLast(({ event }) => /^job.ended/.test(event))?.at ?? Infinity;
  const watch = new Watch();
  let [screen, restingSince, turn] = [undefined, undefined, WORKING];
  return (look, at: number, { work, isClosed }): Turn => {
    if (screen?.reading !== look.reading)
      screen = shownIn({ ...look, tick: at }, prompt, () =>
        rowsOf({ text: prompt, readCode: null }, look, true),
      );
    watch.see(screen, at);
    restingSince = activityOf(look.reading) === 'resting' ? (restingSince ?? at) : undefined;
    const news = turnIn(
      judge({
        work,
        isClosed,
        screen,
        watch,
        releasedShells: new Set(at > jobEndedAt + REPORT_MS ? shellsOf(work) : []),
        typed: prompt,
        isLate: look.profile.transcript?.isLate,
        now: at,
        quietMs: at - (work?.lastAt ?? sentAt),
        restedMs: at - (restingSince ?? at),
      }),
    );
    if (news?.outcome === 'working') restingSince = undefined;
    turn = news ?? turn;
    return turn;
  };
}

/** The first end, on a fake clock: that is the one that is reported, and that other messages act on. */
function replay(fixture: Fixture, source: Source): { at: number; turn: Turn } {
  const { agent, prompt, sentAt, endedAt, truth } = fixture;
  const profile = profileOf(agent);
  const read = source === 'transcript' ? recordsOf(fixture) : () => ({});
  const follow = source === 'screen' ? screenFollower(agent, prompt, sentAt) : transcriptFollower(fixture);
  // Work that was still going on when the recording ended would have moved its screen since.
  const lastAt = endedAt + (truth.outcome === 'working' ? 0 : AFTER_MS);
  const ticks = Array.from({ length: (lastAt - sentAt) / LOOK_MS }, (_, n) => ({
    at: sentAt + (n + 1) * LOOK_MS,
  }));
  const moments = [...fixture.moments.slice(1), ...ticks].sort((a, b) => a.at - b.at);

  let [look, turn, isTaken] = [undefined, WORKING, false];
  for (const { at, frame, records } of moments) {
    const recorded = read(records);
    if (frame) look = lookAt(profile, frame, source);
    isTaken ||= Boolean(recorded.work) || (look && !look.reading.draft?.includes(prompt));
    if (!look || !isTaken) continue;
    turn = follow(look, at, recorded);
    if (!isUnderWay(turn.outcome)) return { at, turn };
  }
  return { at: lastAt, turn };
}

const nameOf = ({ outcome, failure }: { outcome: string; failure?: string }) =>
  failure ? `${outcome}: ${failure}` : outcome;

/** What it reads instead of the truth. Undefined where it is right. */
export function misreading(fixture: Fixture, source: Source): string | undefined {
  const { truth } = fixture;
  const { at, turn } = replay(fixture, source);
  if (nameOf(turn) !== nameOf(truth)) return nameOf(turn);
  if (turn.outcome === 'answered' && at < truth.at) return 'answered early';
  if (turn.outcome === 'failed' && at < truth.at) return 'failed early';
  if (truth.resetsAt && turn.resumesAt !== undefined && turn.resumesAt < truth.resetsAt)
    return 'resumes early';
  if (turn.outcome !== 'answered') return undefined;
  // A screen's answer also holds the rows of its tools.
  const pattern = truth.answer.map(lettersOf).join(turn.answer.source === 'screen' ? '.*' : '');
  const text = lettersOf(turn.answer.text.replaceAll(UNSCRIPTED, ''));
  const isWhole = new RegExp(turn.answer.source === 'screen' ? pattern : `^${pattern}$`).test(text);
  return isWhole ? undefined : 'wrong answer';
}
