import type { IfBusy } from '../agents/profile.ts';
import { Refusal } from '../system/errors.ts';
import { formatClock, parseDeadline } from '../system/time.ts';

/** How a message is to go. A time that is a number counts milliseconds since the epoch. */
export interface MailOptions<Time = number> {
  /** What to do with a busy agent. By default, whichever is safe for its kind. */
  ifBusy?: IfBusy | undefined;
  /** Raises an alarm if it is still undelivered then. */
  deadline?: Time | undefined;
  /** Keeps it in the inbox until then. */
  at?: Time | undefined;
  /** Keeps it in the inbox until the messages with these ids are answered. Any other end of one holds it. */
  after?: string[] | undefined;
  /** Raises an alarm unless it is answered by then. It must be later than `at`. */
  due?: Time | undefined;
  /** After this time, neither the message nor a follow-up is typed. */
  until?: Time | undefined;
  /** A shell command, run in the recipient's folder once it has finished. The work is answered only if it exits 0. */
  check?: string | undefined;
  /** Mends a passing fault, such as an outage or a usage limit, with follow-ups. By default as the config says. */
  recover?: boolean | undefined;
  /** For a sender that is an agent: it gets the answer or the failure as mail, and so can end its turn. */
  reportBack?: boolean | undefined;
  /** Leaves the text in the inbox, for the recipient to read. Only a pointer to it is typed. */
  noType?: boolean | undefined;
  /** Sends a leading `/` as the agent's own command. */
  slash?: boolean | undefined;
  /** Makes the send safe to run again: one message for each key and recipient. */
  idempotencyKey?: string | undefined;
  /** The sender's name. By default the agent that runs this process, else the user. */
  from?: string | undefined;
}

/** What a sender asks for, as it is recorded. */
export interface SendRequest extends MailOptions {
  /** Already cleaned. */
  text: string;
  from: string;
  /** See `Message.senderKey`. */
  senderKey: string | null;
  /** The agent that sends it, to which an answer should go. */
  replyTo?: string | undefined;
  /** readback passes the final reply on to that agent, so the recipient is told not to send it. */
  passesReplyOn?: boolean | undefined;
}

/** What is stored of a request among its message's options. The rest has columns of its own. */
export type KeptOptions = Omit<SendRequest, 'text' | 'from' | 'senderKey' | 'idempotencyKey'>;

/** A time as an entry gets it. A string is a time of day such as `06:00`, or a duration such as `2h`. */
export type GivenTime = number | Date | string;

export interface DeclaredOption {
  takes: 'word' | 'switch' | 'time' | 'ids' | 'if-busy';
  flag: string;
  help: string;
  /** Its description in MCP. Without one, a model is not offered it. */
  forModels?: string;
}

/** The CLI's flags, the library's checks and MCP's fields for the rows with `forModels` come from here. */
export const MAIL_OPTIONS: Record<keyof MailOptions, DeclaredOption> = {
  ifBusy: {
    takes: 'if-busy',
    flag: '--if-busy <what>',
    help: "for a busy agent (default: the agent's safe choice)",
  },
  deadline: {
    takes: 'time',
    flag: '--deadline <time>',
    help: 'raise an alarm if it is undelivered at 06:00, or in 2h',
  },
  at: {
    takes: 'time',
    flag: '--at <time>',
    help: 'keep it in the inbox until 06:00, or for 2h',
    forModels: 'Keep it in the inbox until then.',
  },
  after: {
    takes: 'ids',
    flag: '--after <ids>',
    help: 'keep it in the inbox until these messages are answered',
    forModels:
      'Keep it in the inbox until the messages with these ids are answered. If one fails, it is held.',
  },
  due: {
    takes: 'time',
    flag: '--due <time>',
    help: 'raise an alarm unless it is answered by 06:00, or in 2h',
    forModels: 'Alert the operator unless it is answered by then.',
  },
  until: {
    takes: 'time',
    flag: '--until <time>',
    help: 'type neither it nor a follow-up after 06:00, or after 2h',
  },
  check: {
    takes: 'word',
    flag: '--check <command>',
    help: "it is answered only if this then exits 0, in the agent's folder",
  },
  recover: {
    takes: 'switch',
    flag: '--recover',
    help: 'follow up after an outage, a limit, a hang or a failed check',
  },
  reportBack: {
    takes: 'switch',
    flag: '--report-back',
    help: 'for an agent: get the answer or the failure as your next prompt',
    forModels:
      'With send: you get the answer, or the failure, as a later prompt. So end your turn, and do not wait or poll.',
  },
  noType: {
    takes: 'switch',
    flag: '--no-type',
    help: 'leave it in the inbox; the courier types only a pointer to it',
  },
  slash: { takes: 'switch', flag: '--slash', help: "send a leading / as the agent's own command" },
  idempotencyKey: {
    takes: 'word',
    flag: '--idempotency-key <key>',
    help: 'make this send safe to run again',
    forModels: 'Sends with the same key make one message.',
  },
  from: {
    takes: 'word',
    flag: '--from <name>',
    help: 'the sender (default: the calling agent, else your user name)',
  },
};

const TIMES = ['deadline', 'at', 'due', 'until'] as const;
export type Times<Time = number> = Pick<MailOptions<Time>, (typeof TIMES)[number]>;

/** The mail options among `given`, checked, with each time worked out. */
export function readMailOptions(given: MailOptions<GivenTime>, now: number): MailOptions {
  const times = readTimes(given, now);
  const unread = TIMES.find((name) => given[name] !== undefined && times[name] === undefined);
  if (unread) throw notATime(unread);
  const fault = whyOutOfOrder(times, now);
  if (fault) throw new Refusal('usage', fault);
  if (given.check?.includes('\0')) throw new Refusal('usage', 'A check cannot hold a NUL character.');
  return { ...mailOptionsAmong(given), ...times, after: given.after && [...new Set(given.after)] };
}

/** The fields that are rows of `MAIL_OPTIONS`. All of them are stored, and all go to a host. */
export function mailOptionsAmong(fields: object): MailOptions {
  return Object.fromEntries(Object.entries(fields).filter(([name]) => name in MAIL_OPTIONS));
}

export function keptOptions({ text, from, senderKey, idempotencyKey, ...kept }: SendRequest): KeptOptions {
  return kept;
}

/** The same options, with each time as `convert` gives it. */
export function withTimes<Options extends Times>(
  options: Options,
  convert: (time: number) => number,
): Options {
  const times = TIMES.flatMap((name) =>
    options[name] === undefined ? [] : [[name, convert(options[name])]],
  );
  return { ...options, ...Object.fromEntries(times) };
}

/** What is not a time comes back undefined. At 05:00, `--at 22:00 --due 06:00` is due tomorrow, not in an hour. */
export function readTimes(given: Times<GivenTime>, now: number): Times {
  const read = (time: GivenTime | undefined, from: number): number | undefined =>
    typeof time === 'string' ? parseDeadline(time, from) : time?.valueOf();
  const at = read(given.at, now);
  const afterAt = (time: GivenTime | undefined): number | undefined =>
    read(time, typeof time === 'string' && time.includes(':') ? (at ?? now) : now);
  return { deadline: read(given.deadline, now), at, due: afterAt(given.due), until: afterAt(given.until) };
}

/** The words with which every entry refuses `--at 2h --due 1h`. Undefined where the times fit. */
export function whyDueTooSoon({ at, due }: Times, now: number): string | undefined {
  if (at === undefined || due === undefined || due > at) return undefined;
  return `It would be due at ${describeTime(due, now)}, but goes only at ${describeTime(at, now)}. Set a later due time.`;
}

export function whyOutOfOrder(times: Times, now: number): string | undefined {
  const first = Math.max(now, times.at ?? 0);
  if ((times.until ?? Infinity) > first) return whyDueTooSoon(times, now);
  return `It could not go before ${describeTime(first, now)}. Set a later "until".`;
}

export function notATime(name: string): Refusal {
  return new Refusal('usage', `"${name}" must be a time of day such as "06:00", or a duration such as "2h".`);
}

/** As in "06:00 tomorrow". A time of day that has just passed means tomorrow's, which must not come as a surprise. */
export function describeTime(at: number, now: number): string {
  const day = (time: number): string => new Date(time).toDateString();
  if (day(at) === day(now)) return formatClock(at);
  const tomorrow = new Date(now).setDate(new Date(now).getDate() + 1);
  return `${formatClock(at)} ${day(at) === day(tomorrow) ? 'tomorrow' : `on ${day(at)}`}`;
}
