import { isTooLong } from '../agents/profile.ts';
import { recipientOf } from '../delivery/address.ts';
import type { Manager, Message } from '../delivery/message.ts';
import type { Messages } from '../delivery/messages.ts';
import { answerOf, isOpen, type Standing } from '../delivery/progress.ts';
import { commandFor } from '../delivery/read-command.ts';
import { insert, type Route } from '../delivery/record.ts';
import type { Sender } from '../delivery/sender.ts';
import { cleanText, typedTextFor } from '../delivery/text.ts';
import { hasExpired } from '../delivery/waiting.ts';
import type { Agent } from '../fleet/agent.ts';
import { randomWord } from '../system/text.ts';
import { isUnderWay } from '../turns/turn.ts';
import type { Patience } from './faults.ts';
import { type Item, isReported, reportBacksDue, reportBackText } from './news.ts';

// The courier writes report-backs, and the manager's own message waits for them.

/** How much of each answer is quoted: the most that lets the manager take the text as one paste. */
const ROOMS = [4000, 1000, 250];

/** The briefs that were sent for a message's work, and their report-backs, oldest first. */
export interface Delegation {
  /** The briefs whose end its agent has yet to be told. */
  awaited: Message[];
  reportBacks: Message[];
  now: number;
}

/** The briefs from the agents of a tmux server whose end they have yet to be told. */
export function awaitedBriefs(messages: Messages, socket: string, now: number): Message[] {
  return briefsFrom(messages, socket).filter((brief) => !isReported(brief, now));
}

function briefsFrom(messages: Messages, socket: string): Message[] {
  return messages.briefs().filter(({ options }) => options.manager?.socket === socket);
}

/** Leaves the report-backs that are due in their managers' inboxes. */
export function writeReportBacks(sender: Sender, agents: Agent[], patience: Patience): void {
  const { socket, clock, store } = sender;
  const isInTurn = (brief: Message): boolean => {
    const state = recipientOf({ ...brief, ...brief.options.manager }, agents)?.state;
    return state === 'busy' || state === 'blocked';
  };
  const due = (): Item[][] =>
    reportBacksDue(briefsFrom(store.messages, socket), clock.now(), patience, isInTurn);
  if (due().length === 0) return;
  // Finding one due and recording it are one step, so no second courier, nor one that is killed, makes two.
  store.db.transaction(() => {
    for (const items of due()) write(sender, items);
  });
}

function write({ clock, profiles, store }: Sender, items: Item[]): void {
  const { messages, home } = store;
  const { manager, onPath = false } = (items[0] as Item).brief.options;
  const { agent: key, recipient: name, socket, pane, kind, cwd, recover } = manager as Manager;
  const [input, readback] = [profiles.of(kind)?.input, commandFor(home, onPath)];
  const wordsOf = ({ progress }: Message): string => messages.text(answerOf(progress)?.digest ?? '');
  const texts = ROOMS.map((room) => reportBackText(items, { readback, answerOf: wordsOf, room }));
  const text = cleanText(texts.find((each) => !isTooLong(input, each)) ?? (texts.at(-1) as string));
  const request = { text, from: 'readback', senderKey: 'name:readback', recover };
  const prepare: Route['prepare'] = (id) => {
    const typed = typedTextFor(request, input, readback, id);
    return {
      typedText: typed.text,
      notes: typed.notes,
      options: { pointer: typed.isPointer, onPath, reportsOn: items.map(({ brief }) => brief.id) },
      progress: { status: 'inbox', reason: 'released', late: false, paste: null, remote: null },
    };
  };
  const agent = { key, name, pane, kind, cwd, state: 'unknown' } as const;
  const { id } = insert(store, { agent, socket, prepare }, request, randomWord(8));
  for (const { brief, news } of items) {
    const links = { told: news, reportBacks: [...(brief.options.reportBacks ?? []), id] };
    messages.apply(brief.id, { type: 'linked', at: clock.now(), links });
  }
}

/** Undefined for a message in whose turns no brief was sent. */
export function delegationOf(messages: Messages, { options }: Message, now: number): Delegation | undefined {
  if (!options.briefs) return undefined;
  const briefs = messages.findAll(options.briefs);
  const reportBacks = messages.findAll(briefs.flatMap((brief) => brief.options.reportBacks ?? []));
  return {
    awaited: briefs.filter((brief) => !isReported(brief, now)),
    reportBacks: reportBacks.sort((a, b) => a.createdAt - b.createdAt),
    now,
  };
}

/** The ids of the messages whose work a report-back's turn is part of. None for any other message. */
export function waitingOn(messages: Messages, { options }: Message): string[] {
  const briefs = messages.findAll(options.reportsOn ?? []);
  return [...new Set(briefs.flatMap((brief) => brief.options.manager?.waiting ?? []))];
}

/** How work stands whose own latest turn is over, once its briefs and their report-backs are counted in. */
export function withDelegates(turn: Standing, { awaited, reportBacks, now }: Delegation): Standing {
  const unanswered = { ...turn, failure: null, stall: null, answer: null };
  const isAhead = (each: Message): boolean =>
    each.progress.status === 'delivered'
      ? isUnderWay(each.progress.outcome)
      : isOpen(each.progress.status) && !hasExpired(each, now);
  if (awaited.length > 0 || reportBacks.some(isAhead)) {
    const outcomeDetail = [...new Set(awaited.map(({ recipient }) => recipient))].join(', ') || null;
    return { ...unanswered, outcome: 'working', waitsFor: 'delegates', outcomeDetail };
  }
  // A follow-up since then has made up for a report-back that went wrong.
  const ends = reportBacks
    .map((each) => endOf(each, unanswered))
    .filter(({ outcomeAt }) => outcomeAt >= turn.outcomeAt)
    .sort((a, b) => a.outcomeAt - b.outcomeAt);
  return ends.find(({ outcome }) => outcome !== 'answered') ?? ends.at(-1) ?? turn;
}

function endOf({ id, progress, updatedAt }: Message, blank: Standing): Standing {
  if (progress.status === 'delivered') {
    const { outcome, outcomeDetail, outcomeAt, failure, resumesAt, answer } = progress;
    return { ...blank, outcome, outcomeDetail, outcomeAt, failure, resumesAt, answer, waitsFor: null };
  }
  const outcomeDetail = `its report-back ${id} never arrived`;
  return { ...blank, outcome: 'unknown', outcomeDetail, outcomeAt: updatedAt, waitsFor: null };
}
