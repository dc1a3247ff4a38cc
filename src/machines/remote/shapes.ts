import * as z from 'zod';
import { REGIONS, type Region } from '../../agents/format/screen.ts';
import { TOPICS, type Topic } from '../../agents/learning/topics.ts';
import { type Dialog, STATES } from '../../agents/reading.ts';
import { keyOn } from '../../delivery/address.ts';
import { BAD_ENDS, type BadEnd, type Cause, REASONS } from '../../delivery/cause.ts';
import { PURPOSES } from '../../delivery/message.ts';
import { STATUSES } from '../../delivery/progress.ts';
import type { Agent } from '../../fleet/agent.ts';
import { ENDS } from '../../ledger/started.ts';
import type { Frame } from '../../system/ansi/frame.ts';
import { oneLine, stripControls } from '../../system/text.ts';
import { type Answer, FAILURE_KINDS, OUTCOMES, STALLS, type Turn, WAITS } from '../../turns/turn.ts';
import type { RecentTurn } from '../local/agents.ts';
import type { MailReport } from '../mailer.ts';

// What a host may say. Unknown fields are dropped, and no string keeps anything that a terminal would act on.

/** Makes it a type error to leave out an optional field, which would be dropped in silence. */
type EveryField<Of> = Record<keyof Of, z.ZodType>;
/** The other causes are about a host, and so never come from one. */
type HostCause = Exclude<Cause, { is: 'not-on-host' | `host-${string}` }>;

// This fallback has the whole of its type, so it is a type error when that gains a value which the shape lacks.
const NO_CAUSE = null as HostCause | null;

const line = z.string().transform(oneLine);
const text = z.string().transform(stripControls);
const time = z.number().min(0).max(8.64e15);
const id = z.string().regex(/^\w+$/);
const count = z.int().min(0).max(10_000).nullable();
const state = z.enum(STATES).catch('unknown');
const outcome = z.enum(OUTCOMES).catch('unknown');

/** A difference this small may be only the time that the line took to get here. */
const SAME_CLOCK_MS = 2000;

export const GREETING = z.union([
  z.object({ protocol: z.int() }),
  // A readback that has no `rpc` refuses the command.
  z.object({ error: z.literal('usage') }).transform(() => ({ protocol: 0 })),
]);

export const FAILURE = z.object({ code: z.string().regex(/^[\w-]+$/), detail: line, exitCode: z.int() });

const option = z.object({
  number: z.int(),
  label: line,
  effect: z.enum(['allow', 'always', 'deny', 'other']).catch('other'),
});

const dialog = z.object({
  id: line,
  question: line,
  subject: text,
  subjectCut: z.boolean().default(false),
  options: option.extend({ takesText: z.boolean().optional(), ticked: z.boolean().optional() }).array(),
  optionsCut: z.boolean().optional(),
  step: z.object({ number: z.int(), of: z.int() }).optional(),
  offersPlan: z.boolean().optional(),
} satisfies EveryField<Dialog>);

const ownAgent = z.object({
  key: line,
  name: line,
  pane: line,
  kind: line,
  state,
  draft: text.nullable(),
  stuck: z.boolean(),
  queued: z.boolean(),
  since: time,
  sinceKnown: z.boolean().optional(),
  lastTurn: outcome.nullish(),
  lastTurnDetail: line.nullish(),
  lastTurnAt: time.nullish(),
  failure: z.enum(FAILURE_KINDS).nullish(),
  waitsFor: z.enum(WAITS).nullish(),
  resumesAt: time.nullish(),
  stall: z.enum(STALLS).nullish(),
  endsWithQuestion: z.boolean().optional(),
  progressAt: time.nullish(),
  unread: z.boolean().optional(),
  draftSince: time.nullable(),
  question: text.nullable(),
  blockedBy: line.nullish(),
  dialog: dialog.nullish(),
  session: line,
  otherSessions: line.array().optional(),
  window: line,
  windowIndex: z.int().optional(),
  cwd: line,
  repository: line.nullish(),
  branch: line.nullish(),
  task: line.nullish(),
  answerPreview: line.nullish(),
  pid: z.number(),
  tracked: z.boolean().optional(),
  startedAt: time.optional(),
  ended: z.enum(ENDS).optional(),
} satisfies EveryField<Omit<Agent, 'host' | 'unreachable' | 'draftId'>>);

const frame = z.object({
  ansi: z.string().transform(onlyStyles),
  argv: text,
  tracked: z.object({ kind: line, innerWindow: line.nullable() }).optional(),
  pane: z.object({
    width: count,
    height: count,
    cursor_x: count,
    cursor_y: count,
    cursor_flag: count,
    alternate_on: count,
    pane_in_mode: count,
    pane_title: line.nullable(),
    pane_current_command: line.nullable(),
  }),
} satisfies EveryField<Frame>);

const match = z.object({
  type: z.enum(['box', 'widget', 'rule']),
  name: line,
  key: line.nullable(),
  state: state.nullable(),
  region: z.enum(Object.keys(REGIONS) as Region[]).nullable(),
  rows: z.object({ number: z.int(), text }).array(),
  wins: z.boolean(),
});

const answer = z.object({
  text,
  source: z.enum(['transcript', 'screen']).catch('screen'),
  isCut: z.boolean().optional(),
} satisfies EveryField<Answer>);

const pastTurn = z.object({
  id: line,
  at: time.nullable(),
  readAt: time.optional(),
  text,
  outcome: outcome.nullable(),
  detail: line.nullable(),
  answer: answer.nullable(),
} satisfies EveryField<RecentTurn>);

const turn = z.object({
  outcome,
  detail: line.nullable(),
  failure: z.enum(FAILURE_KINDS).catch('other').optional(),
  waitsFor: z.enum(WAITS).optional(),
  resumesAt: time.optional(),
  progressAt: time.optional(),
  stall: z.enum(STALLS).optional(),
  since: time.nullable(),
  answer: answer.optional(),
} satisfies EveryField<Turn>);

const cause = z.discriminatedUnion('is', [
  z.object({ is: z.literal('quoted'), words: line }),
  z.object({ is: z.literal('usage-limit'), notice: line.nullable() }),
  z.object({ is: z.literal('unknown-marker'), shown: line }),
  z.object({ is: z.literal('reopened'), by: line }),
  z.object({ is: z.literal('unanswered'), ids: id.array() }),
  z.object({ is: z.literal('bad-end'), id, end: z.enum(Object.keys(BAD_ENDS) as BadEnd[]) }),
  z.object({ is: z.literal('failure-before'), id: id.optional(), until: time.optional() }),
  z.object({ is: z.literal('answer-cut'), id }),
  z.object({ is: z.enum(['step-ahead', 'unfit-text']) }),
  z.object({ is: z.enum(['no-profile', 'not-yet-time', 'may-be-in-box', 'exited-since']) }),
]);

/** Green needs evidence. */
const delivery = z
  .object({
    status: z.enum(STATUSES),
    detail: line,
    evidence: z
      .object({ kind: z.enum(['echo', 'transcript', 'read']), at: time, lines: line.array() })
      .nullable(),
  })
  .refine(({ status, evidence }) => (status === 'delivered') === (evidence !== null));

const ownReport = delivery.safeExtend({
  id,
  idempotencyKey: line.nullable(),
  reason: z.enum(REASONS).nullable().catch('error'),
  cause: cause.nullable().catch(NO_CAUSE),
  typed: z.boolean(),
  releasedAt: time.nullable(),
  courier: z.boolean(),
  notes: line.array(),
  updatedAt: time,
  turn: turn.nullable(),
  hints: z
    .object({ isStarted: z.boolean(), isCheckUnusable: z.boolean(), resumeCommand: text.nullable() })
    .optional(),
  isStranded: z.boolean().optional(),
  now: time,
});

const followUp = ownReport.safeExtend({ from: line, text, purpose: z.enum(PURPOSES) }).transform(onOurClock);
const report = ownReport.safeExtend({ followUpMail: followUp.array().optional() }).transform(onOurClock);

const stepSettings = z.object({ at: time, due: time, until: time, check: text }).partial();

const stepOptions = stepSettings.extend({
  after: id.array(),
  recover: z.boolean(),
  plan: z.object({
    id,
    name: line,
    step: line,
    written: z.object({ text: line }),
    isDropped: z.boolean().optional(),
  }),
});

export type Shapes = ReturnType<typeof shapesFor>;

/** The answers of one host, in this machine's terms: `web` on build1 is `build1:web` here. */
export function shapesFor(host: string) {
  const name = line.transform((own) => `${host}:${own}`);
  const key = line.transform((own) => keyOn(host, own));
  // The ids of the host's ledger mean nothing here.
  const agent = ownAgent.extend({ key, name }).transform((own) => ({ ...own, host, draftId: null }));
  const named = z.object({ name, pane: line, kind: line });
  const otherPane = z
    .object({ id: line, session: line, window: line, cwd: line, command: line })
    .transform((own) => ({ ...own, host }));
  const explanation = ownAgent
    .pick({ state: true, draft: true, stuck: true, queued: true, question: true })
    .extend({
      name: name.nullable(),
      pane: line.nullable(),
      kind: line.nullable(),
      rule: line,
      signs: text.array(),
      matches: match.array(),
      misses: match.pick({ rows: true }).extend({ key: line, detail: line }).array(),
    });
  return {
    nothing: z.null().transform((): void => {}),
    line,
    answer,
    pastTurn,
    report,
    named,
    agent,
    launched: ownAgent
      .extend({ key, name, ready: z.boolean(), resumed: line.nullable() })
      .transform((own) => ({ ...own, host, draftId: null })),
    runSummary: z.object({
      id: id.nullable(),
      isRerun: z.boolean(),
      agents: z
        .object({ name, action: z.enum(['start', 'restart', 'keep']), commands: text.array() })
        .array(),
      order: stepSettings
        .extend({ step: line, to: name.array(), after: line.array(), typed: z.boolean() })
        .array(),
      warnings: line.transform((own) => `On ${host}: ${own}`).array(),
    }),
    stepReport: z.object({
      report,
      recipient: named.extend({ key, cwd: line, state }),
      batch: id,
      from: line,
      text,
      options: stepOptions,
    }),
    saved: z.object({ seenAt: time, agents: agent.array() }),
    // A host with no tmux server just has no agents.
    listing: z
      .object({ agents: agent.array(), otherPanes: otherPane.array() })
      .transform((listed) => ({ ...listed, noServer: null })),
    screen: z.object({ agent, screen: text.nullable() }),
    waited: z.object({ reached: z.boolean(), agents: agent.array() }),
    changes: z.object({ agents: agent.array().optional(), frames: z.tuple([key, frame]).array() }),
    explained: z.object({ explanation, agent: agent.optional(), frame: frame.optional() }),
    trackable: z.object({
      target: name,
      place: line,
      command: line,
      trackedAs: line.nullable(),
      kinds: line.array(),
    }),
    tracked: named.extend({ state, wrapper: line }),
    learnt: z.object({
      kind: line,
      pane: line,
      file: line.nullable(),
      frames: line,
      notLearnt: z.enum(Object.keys(TOPICS) as Topic[]).array(),
    }),
    wholeDialog: dialog.extend({ plan: text.nullable() }),
    choice: option.extend({
      at: time,
      agent: name,
      key,
      by: line,
      dialog: line,
      question: line,
      subject: text,
      numbers: z.int().array().optional(),
      text: line.optional(),
      closed: z.boolean(),
    }),
    // The message is the host's own, so any id in the detail is too.
    submitted: delivery.transform(({ status, detail }) => ({ status, detail: `On ${host}: ${detail}` })),
  };
}

/** Shifts the times that this machine's alarms go by. */
function onOurClock<Report extends MailReport>(said: Report): Report {
  const now = Date.now();
  const skew = Math.abs(now - said.now) < SAME_CLOCK_MS ? 0 : now - said.now;
  const shifted = (at: number | null): number | null => (at === null ? null : Math.min(at + skew, now));
  const ours = said.turn && {
    ...said.turn,
    since: shifted(said.turn.since),
    progressAt: shifted(said.turn.progressAt ?? null) ?? undefined,
    resumesAt: said.turn.resumesAt && said.turn.resumesAt + skew,
  };
  const { cause } = said;
  const hold =
    cause?.is === 'failure-before' && cause.until ? { ...cause, until: cause.until + skew } : cause;
  return { ...said, cause: hold, releasedAt: shifted(said.releasedAt), turn: ours, now };
}

function onlyStyles(ansi: string): string {
  return ansi
    .split(/(\x1b\[[\d;:]*m)/)
    .map((part, index) => (index % 2 === 1 ? part : stripControls(part)))
    .join('');
}
