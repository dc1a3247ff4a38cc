import { FOR_EVER, MINUTE, type PlayName } from './plays.ts';
import { befalls, type Job, night, type Scenario } from './scenario.ts';

// For each rule of the judge and each guard of the policy, a night that breaks a promise without it.

const does = (...plays: PlayName[]): Job => ({ plays });
const mends = (...plays: PlayName[]): Job => ({ plays, recover: true });
const times = (count: number, play: PlayName): PlayName[] => Array(count).fill(play);

const COMMAND: Job = { plays: [], isCommand: true };
const [NONE, LATE, TRACKED] = [
  { transcript: 'none' },
  { transcript: 'late' },
  { transcript: 'tracked' },
] as const;
const [NO_ERRORS, NO_ENDS] = [{ transcript: 'no errors' }, { transcript: 'no ends' }] as const;
/** Nobody watches from just after the first turn has begun. */
const UNWATCHED = befalls('courier dies', 'start', 500, 2 * MINUTE);
const THEN_PROMPTED = befalls('prompt', 'end', 1);

export const FOR_RULES: Record<string, Record<string, Scenario>> = {
  closed: {
    shownNotice: night(does('meets a 529'), NO_ERRORS, THEN_PROMPTED),
    recordedEnd: night(does('answers'), {}, THEN_PROMPTED),
    command: night(COMMAND, {}, befalls('prompt', 'end', 300)),
    neverSaved: night(does('stops with no sign'), LATE, UNWATCHED, THEN_PROMPTED),
    noEnd: night(does('stops with no sign'), NO_ERRORS, THEN_PROMPTED),
  },
  gone: {
    abortedByExit: night(does('crashes'), { recordsExit: true }),
    recordedEnd: night(does('answers'), {}, befalls('exit', 'end')),
    suspended: night(does('answers'), {}, befalls('suspend', 'start', 500, 900)),
    mayHaveEnded: night(
      does('asks permission'),
      {},
      befalls('courier dies', 'start', 500, 5 * MINUTE),
      befalls('exit', 'end', 2 * MINUTE),
    ),
    exited: night(does('crashes')),
  },
  active: {
    exitedBehindWrapper: night(does('crashes'), TRACKED),
    setAside: night(does('starts a subagent'), {}, befalls('prompt', 'start', 3000)),
    waitsOutLimit: night(does('sits out a limit'), {}, befalls('menu', 'start', 1001, 45_000)),
    laterEcho: night(does('answers'), NONE, THEN_PROMPTED),
    hiddenHook: night(does('is sent on by a stop hook'), {}, befalls('menu', 'start', 9000, 5000)),
    standingEnd: night(does('answers'), {}, befalls('menu', 'end', 0, 45_000)),
    busyWithServer: night(does('starts a server'), { looksBusyWithServer: true }),
    dialog: night(does('asks permission')),
    busy: night(does('asks permission')),
  },
  resting: {
    waitsOutLimit: night(does('sits out a limit')),
    wrappedUp: night(does('wraps up near its limit')),
    tasksLost: night(does('loses its subagent')),
    tasksAtWork: night(does('starts a subagent')),
    reportDue: night(does('runs tests in the background')),
    shownTasks: night(does('starts a subagent'), NONE),
    shownGoal: night(does('pursues a goal'), NONE),
    recordLags: night(does('is sent on by a stop hook'), { recordLagMs: 3000 }),
    freshAnswer: night(does('is sent on for a moment'), { recordLagMs: 800 }),
    recordedAnswer: night(does('answers')),
    recordedFailure: night(does('meets a limit that reads as a 429')),
    settling: night(does('lays out its answer late'), NONE),
    shownNotice: night(does('meets a 529'), NO_ERRORS),
    shownRefusal: night(does('is refused by a hook'), NONE),
    lastWords: night(does('answers'), NO_ENDS),
    unseenStream: night(does('streams out of view'), { ...NONE, countsReplies: true }),
    uncountedReply: night(
      does('retries'),
      { ...NONE, countsReplies: true },
      befalls('interrupt', 'start', 5000),
    ),
    shownAnswer: night(does('answers'), NONE),
    command: night(COMMAND),
    neverSaved: night(does('stops with no sign'), LATE),
    takenBack: night(does('hangs'), { takesPromptBack: true }, befalls('interrupt', 'start', 1500)),
    mayGoOn: night(does('looks idle in mid-turn'), NO_ERRORS),
    retriesOver: night(does('retries in vain')),
    noEnd: night(does('stops with no sign'), NONE),
  },
};

export const FOR_GUARDS: Record<string, Record<string, Scenario>> = {
  beforeAnyStep: {
    unwanted: night({ ...does('says nothing'), check: 0 }),
    staysGone: night(mends('crashes'), TRACKED),
    calledOff: night(mends('meets a 529'), {}, befalls('cancel', 'end', 5000)),
    faultCap: night(mends('says nothing', 'says nothing')),
    totalCap: night(mends(...times(5, 'fills its context'))),
    until: night({ ...mends('hangs'), untilMs: 45_000 }),
    day: night(mends('meets a weekly limit')),
    gone: night(mends('meets a 529'), {}, befalls('exit', 'end', 5000)),
    noCompact: night(mends('fills its context'), { cannotCompact: true }),
  },
  beforeInterrupt: {
    paused: night(mends('hangs'), {}, befalls('pause', 'start', 1500, 4 * MINUTE)),
    noKey: night(mends('hangs'), TRACKED),
    putOff: night(mends('hangs'), {}, befalls('draft', 'start', 1500, FOR_EVER)),
    once: night({ ...mends('hangs, and ignores its keys'), untilMs: 5 * MINUTE }),
  },
  beforeFollowUp: {
    prompted: night(mends('meets a 529'), {}, befalls('prompt', 'end', 5000)),
    notDue: night(mends('meets a 529')),
    paused: night(mends('meets a 529'), {}, befalls('pause', 'end', 5000, 45_000)),
    busy: night(mends('takes up failed work')),
    justRested: night(mends('takes up failed work'), { recordLagMs: 3000 }),
  },
};

/** Nights that once broke a promise, or that chance seldom draws. */
export const RARE: Record<string, Scenario> = {
  ...Object.fromEntries(
    (['meets a 529', 'is refused by a hook'] as const).map((play) => [
      `a turn that ${play}, with no record of that, is not answered by an earlier task's report`,
      night([does('starts a subagent'), does(play)], NO_ERRORS),
    ]),
  ),
  'a report that waits behind a hung turn is told': night([does('starts a subagent'), does('hangs')]),
  ...Object.fromEntries(
    (['draft', 'menu', 'scroll'] as const).map((what) => [
      `a hung turn is interrupted once a person's ${what} has gone`,
      night(mends('hangs'), {}, befalls(what, 'start', 1500, 20 * MINUTE)),
    ]),
  ),
  'a busy shell that is left open is told once': night(does('leaves a watcher')),
  'a half-drawn frame during a stop hook answers nothing': night(
    does('is sent on by a stop hook'),
    {},
    befalls('courier dies', 'start', 500, 5000),
    befalls('torn frame', 'start', 5000),
  ),
  'a turn whose records come late is open, though it looks idle': night(does('looks idle in mid-turn'), {
    recordLagMs: 3000,
  }),
  'with no transcript, a tool that hangs is not interrupted': night(mends('hangs in a tool'), NONE),
  'mail that is late and past its --until makes one notice': night(
    [does('runs long tests'), { ...does(), untilMs: 45_000 }],
    {},
    befalls('courier dies', 'start', 1500, 20 * MINUTE),
  ),
  "a hook's refusal above a later prompt is no answer": night(
    does('is refused by a hook'),
    NONE,
    THEN_PROMPTED,
  ),
  'a subagent is found lost by a courier that never saw it': night(
    does('loses its subagent'),
    {},
    befalls('courier dies', 'start', 20_000, 45_000),
  ),
  'with no transcript, an early check gets the words so far': night(
    { ...does('leaves a watcher'), check: 0 },
    NONE,
  ),
  'a follow-up that waits behind a draft is withdrawn once that is sent': night(
    mends('says nothing'),
    {},
    befalls('prompt', 'end', 500, 45_000),
  ),
  'a follow-up goes though its courier dies before the paste': night(
    mends('says nothing'),
    {},
    befalls('courier dies', 'ticket', 4, 3000, 2),
  ),
  'a follow-up goes though its courier dies before the key': night(
    mends('says nothing'),
    {},
    befalls('courier dies', 'paste', 1, 45_000, 2),
  ),
  'a chain survives a crash, a failed check and a dead courier': night(
    [
      { ...mends('crashes'), check: 1 },
      { ...does(), to: 'web', isAfter: true },
    ],
    { isStarted: true },
    befalls('courier dies', 'check', 500, 3000),
  ),
};
