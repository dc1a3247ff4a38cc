import { basename } from 'node:path';
import { classifyAs } from '../../src/agents/classify.ts';
import { lettersOf } from '../../src/system/text.ts';
import { judge, REPORT_MS, turnIn } from '../../src/turns/judge.ts';
import { activityOf, rowsOf, shownIn } from '../../src/turns/screen.ts';
import { argumentsOf, isUnderWay, type Turn, WORKING } from '../../src/turns/turn.ts';
import { Watch } from '../../src/turns/watch.ts';
import { Work } from '../../src/turns/work.ts';
import { profileOf } from '../rig/profiles.ts';
import type { Fixture } from './fixture.ts';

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

/** The verdict at each look, on a fake clock. With the source `screen`, the pane is a tracked one. */
function replay(fixture: Fixture, source: Source): { at: number; turn: Turn }[] {
  const { agent, prompt, sentAt, endedAt, truth } = fixture;
  const profile = profileOf(agent);
  const read = source === 'transcript' ? recordsOf(fixture) : () => ({});
  const tracked = source === 'screen' ? { kind: agent, innerWindow: null } : undefined;
  // Work that was still going on when the recording ended would have moved its screen since.
  const lastAt = endedAt + (truth.outcome === 'working' ? 0 : AFTER_MS);
  const ticks = Array.from({ length: (lastAt - sentAt) / LOOK_MS }, (_, n) => ({
    at: sentAt + (n + 1) * LOOK_MS,
  }));
  const moments = [...fixture.moments.slice(1), ...ticks].sort((a, b) => a.at - b.at);

  // Only the list of processes tells that a shell of Gemini's or Kilo's has ended.
  const jobEndedAt = fixture.events.findLast(({ event }) => /^job.ended/.test(event))?.at ?? Infinity;
  const [watch, verdicts] = [new Watch(), []];
  let [look, screen, restingSince, isTaken] = [undefined, undefined, undefined, false];
  for (const { at, frame, records } of moments) {
    const { work, isClosed } = read(records);
    if (frame) {
      const shown = { ...frame, tracked };
      const seen = { profile, frame: shown, reading: classifyAs(profile, shown), tick: at };
      look = seen;
      screen = shownIn(seen, prompt, () => rowsOf({ text: prompt, readCode: null }, seen, true));
    }
    isTaken ||= Boolean(work) || (look && !look.reading.draft?.includes(prompt));
    if (!look || !isTaken) continue;
    watch.see(screen, at);
    restingSince = activityOf(look.reading) === 'resting' ? (restingSince ?? at) : undefined;
    const turn = turnIn(
      judge({
        work,
        isClosed,
        screen,
        watch,
        releasedShells: new Set(at > jobEndedAt + REPORT_MS ? shellsOf(work) : []),
        typed: prompt,
        isLate: profile.transcript?.isLate,
        now: at,
        quietMs: at - (work?.lastAt ?? sentAt),
        restedMs: at - (restingSince ?? at),
      }),
    );
    if (turn?.outcome === 'working') restingSince = undefined;
    verdicts.push({ at, turn: turn ?? verdicts.at(-1)?.turn ?? WORKING });
    // The first end is the one that is reported, and that other messages act on.
    if (turn && !isUnderWay(turn.outcome)) break;
  }
  return verdicts;
}

const nameOf = ({ outcome, failure }: { outcome: string; failure?: string }) =>
  failure ? `${outcome}: ${failure}` : outcome;

/** What it reads instead of the truth. Undefined where it is right. */
export function misreading(fixture: Fixture, source: Source): string | undefined {
  const { truth } = fixture;
  const { at, turn } = replay(fixture, source).at(-1);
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
