import * as z from 'zod';
import { STATES } from '../agents/reading.ts';
import { keyOn } from '../delivery/address.ts';
import { REASONS, STATUSES } from '../delivery/progress.ts';
import type { Agent } from '../fleet/agent.ts';
import { oneLine, stripControls } from '../system/ansi/plain.ts';
import type { Config } from '../system/config/schema.ts';
import { Failure, Refusal } from '../system/errors.ts';
import { OUTCOMES } from '../turns/turn.ts';
import { type Call, run, Unreachable } from './ssh.ts';

// What a host may say. Unknown fields are dropped, and no string keeps anything that a terminal would act on.

export const line = z.string().transform(oneLine);
export const text = z.string().transform(stripControls);
const time = z.number().min(0).max(8.64e15);

export const DIALOG_OPTION = z.object({
  number: z.int(),
  label: line,
  effect: z.enum(['allow', 'always', 'deny', 'other']).catch('other'),
});

const DIALOG = z.object({
  id: line,
  question: line,
  subject: text,
  subjectCut: z.boolean().default(false),
  options: z.array(DIALOG_OPTION),
});

export const AGENT = z.object({
  key: line,
  name: line,
  pane: line,
  kind: line,
  state: z.enum(STATES).catch('unknown'),
  draft: text.nullable(),
  stuck: z.boolean(),
  queued: z.boolean(),
  since: time,
  sinceKnown: z.boolean().optional(),
  lastTurn: z.enum(OUTCOMES).nullable().catch('unknown').optional(),
  lastTurnDetail: line.nullable().optional(),
  lastTurnAt: time.nullable().optional(),
  unread: z.boolean().optional(),
  draftSince: time.nullable(),
  question: text.nullable(),
  blockedBy: line.nullable().optional(),
  dialog: DIALOG.nullable().optional(),
  session: line,
  otherSessions: z.array(line).optional(),
  window: line,
  windowIndex: z.int().optional(),
  cwd: line,
  repository: line.nullable().optional(),
  branch: line.nullable().optional(),
  task: line.nullable().optional(),
  answerPreview: line.nullable().optional(),
  pid: z.number(),
  tracked: z.boolean().optional(),
});
export type HostAgent = z.infer<typeof AGENT>;

/** What `name`, `forget` and `untrack` print. */
export const NAMED = AGENT.pick({ name: true, pane: true, kind: true });
export type Named = z.infer<typeof NAMED>;

export const RECEIPT = z
  .object({
    id: z.string().regex(/^\w+$/),
    idempotencyKey: z.string().nullable(),
    status: z.enum(STATUSES),
    reason: z.enum(REASONS).nullable().catch('error'),
    detail: line,
    typed: z.boolean(),
    evidence: z
      .object({ kind: z.enum(['echo', 'transcript', 'read']), at: time, lines: z.array(line) })
      .nullable(),
    // A released host gives neither, and a later one may know more outcomes.
    outcome: z.enum(OUTCOMES).nullish().catch('unknown'),
    outcomeDetail: line.nullish(),
    outcomeAt: time.nullish(),
    // Only `log --key` gives these.
    answer: text.nullish(),
    answerSource: z.enum(['transcript', 'screen']).nullish().catch('screen'),
    answerCut: z.boolean().optional(),
    releasedAt: time.nullish(),
    now: time.optional(),
    courier: z.boolean(),
    notes: z.array(line),
    updatedAt: time,
  })
  .refine(({ status, evidence }) => (status === 'delivered') === (evidence !== null))
  .transform((receipt) => ({ ...receipt, heardAt: Date.now() }));
export type HostReport = z.infer<typeof RECEIPT>;

const count = z.int().min(0).max(10_000).nullable();

export const FRAME = z.object({
  ansi: z.string().transform(onlyStyles),
  argv: text,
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
});

const ERROR = z.object({ error: z.string().regex(/^[\w-]+$/), detail: line });
const REFUSALS =
  /^(usage|bad-name|name-taken|not-exited|exited|no-server|delivered|no-such-kind|has-agent|no-wrapper|not-tracked|cannot-read|.*-target)$/;

/** Runs a command on a host, and returns all that it printed. The host's own failure is thrown here. */
export async function ask<Answer>(
  config: Config,
  host: string,
  args: string[],
  shape: z.ZodType<Answer>,
  call?: Call,
): Promise<Answer[]> {
  const answers: Answer[] = [];
  for await (const printed of run(config, host, args, call)) answers.push(parseAnswer(host, printed, shape));
  return answers;
}

export async function askOne<Answer>(...question: Parameters<typeof ask<Answer>>): Promise<Answer> {
  const [answer] = await ask(...question);
  if (answer === undefined) throw new Unreachable(question[1], 'its readback gave no answer');
  return answer;
}

export function parseAnswer<Answer>(host: string, printed: object, shape: z.ZodType<Answer>): Answer {
  const { data: failure } = ERROR.safeParse(printed);
  if (failure)
    throw new (REFUSALS.test(failure.error) ? Refusal : Failure)(
      failure.error,
      `On ${host}: ${failure.detail}`,
    );
  const parsed = shape.safeParse(printed);
  if (parsed.success) return parsed.data;
  throw new Unreachable(host, 'its answer was not understood. Run the same readback on both sides');
}

/** `mgr-web` on build1 is `build1:mgr-web` here. */
export function namedOn<Answer extends Named>(host: string, answer: Answer): Answer {
  return { ...answer, name: `${host}:${answer.name}` };
}

/** A host's agent as this machine names it. The ids of the host's ledger mean nothing here. */
export function agentOn(host: string, agent: HostAgent): Agent {
  return { ...namedOn(host, agent), host, key: keyOn(host, agent.key), draftId: null };
}

function onlyStyles(ansi: string): string {
  return ansi
    .split(/(\x1b\[[\d;:]*m)/)
    .map((part, index) => (index % 2 === 1 ? part : stripControls(part)))
    .join('');
}
