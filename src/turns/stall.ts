import type { Profile } from '../agents/profile.ts';
import type { Reading } from '../agents/reading.ts';
import type { Frame } from '../system/ansi/frame.ts';
import { parseRows } from '../system/ansi/rows.ts';
import { digestOf, stripControls } from '../system/text.ts';

import type { Stall } from './turn.ts';

export const STALL_AFTER_MS: number = 15 * 60_000;

/** A checkup costs a look at processes and a write to the ledger, so they grow rarer as the work grows older. */
const CHECKUP_MS = { least: 2000, most: 60_000, shareOfAge: 0.1 };
/** Of the time between two checkups, no more than this counts as silence: the machine may have slept. */
const LONGEST_GAP_MS = 90_000;
/** Of one core. An MCP server that waits, or `until ready; do sleep 1; done`, uses less. */
const WORKING_CPU = 0.01;

const CLOCKS = /\d+(?:[.,]\d+)?\s?(?:ms|[smh]|(?:sec(?:ond)?|min(?:ute)?|hour)s?)(?!\p{L})|\d+(?::\d\d)+/gu;
const NOT_A_WORD = /[^\p{L}\p{N}]+/gu;
/** As in `↓ 1.2k tokens`, Grok's `⇣2.27k`, and Copilot's `Working · 18 B`. */
const TOKEN_COUNTS = /[↓⇣] ?\d[\d.,]*|\d[\d.,]*[kKM]? tokens|(?<=· )\d[\d.]* (?:Ki?)?B\b/g;

/** What one look shows of a piece of work. */
interface Vitals {
  at: number;
  /** How far its transcript has been read. */
  records: number;
  /** The time of its own last event. */
  recordedAt: number | undefined;
  /** From `gistOf`. */
  screen: string;
  /** All that its tools have used. */
  cpuMs: number;
  /** What a stall would be put down to. Undefined where something explains a silence, as a dialog does. */
  suspect: Stall | undefined;
}

/** It is stored, so that any process can go on from the last one. */
export interface Checkup extends Vitals {
  progressAt: number | undefined;
  /** For how long it has been watched to make no progress. */
  silentMs: number;
}

/** How long a checkup stands, for work that began, or ended its turn, this long ago. */
export function checkupStepMs(ageMs: number, stallAfterMs: number): number {
  const { least, most, shareOfAge } = CHECKUP_MS;
  return Math.min(Math.max(ageMs * shareOfAge, least), most, stallAfterMs / 10);
}

export function checkUp(last: Checkup | undefined, now: Vitals, stallAfterMs: number): Checkup {
  if (!last) return { ...now, progressAt: now.recordedAt, silentMs: 0 };
  const elapsedMs = Math.max(now.at - last.at, 0);
  const hasNewEvent = now.recordedAt !== last.recordedAt;
  const hasMoved =
    now.records !== last.records ||
    now.screen !== last.screen ||
    now.cpuMs - last.cpuMs > elapsedMs * WORKING_CPU;
  // A shell that was left open is late from the end of its turn, however busy it is.
  const isLeftOpen = [last.suspect, now.suspect].map((suspect) => suspect === 'background');
  const isSilent = isLeftOpen.includes(true) ? !isLeftOpen.includes(false) && !hasNewEvent : !hasMoved;
  const silentMs = last.silentMs + Math.min(elapsedMs, LONGEST_GAP_MS, stallAfterMs / 3);
  return {
    ...now,
    progressAt: hasMoved && !isSilent ? now.at : last.progressAt,
    silentMs: isSilent && last.suspect && now.suspect ? silentMs : 0,
  };
}

export function stallIn({ suspect, silentMs }: Checkup, stallAfterMs: number): Stall | undefined {
  return silentMs >= stallAfterMs ? suspect : undefined;
}

/** Changes with the conversation and with a count of tokens, and not with a spinner, a clock or a rotating tip. */
export function gistOf({ reading, frame }: { reading: Reading; frame: Frame }): string {
  const conversation = reading.history.map(({ text }) => text.replace(CLOCKS, '').replace(NOT_A_WORD, ''));
  return digestOf([conversation.join(''), stripControls(frame.ansi).match(TOKEN_COUNTS)].join());
}

export function showsTool({ profile, frame }: { profile: Profile; frame: Frame }): boolean {
  const rows = parseRows(frame.ansi).map(({ text }) => text);
  return profile.screen.tool?.test(rows.join('\n')) ?? false;
}
