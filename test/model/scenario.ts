import fc from 'fast-check';
import type { IfBusy } from '../../src/agents/profile.ts';

const lines = (count: number) =>
  Array.from({ length: count }, (_, n) => `Step ${n + 1} of the brief`).join('\n');

/** Too short to be unique, ordinary, tall enough to hide part of the conversation, and taller than the screen. */
const TEXTS = ['continue', 'Run the tests and report back', lines(3), lines(18)];

/** Each lasts for `forMs`, where lasting means anything. */
const MISHAPS = [
  'lag',
  'swallow-key',
  'ignore-keys',
  'lose-paste-start',
  'lose-paste',
  'drop',
  'echo-only',
  'hook-refuses',
  'neighbour-takes-same',
  'busy',
  'dialog',
  'scroll',
  'unknown-screen',
  'restart',
  'input-off',
  'resize',
  'torn-frame',
  'exit',
  'person-types',
  'person-clears',
  'person-recalls',
  'person-recalls-queued',
  'person-pastes',
  'person-presses-enter',
  'person-submits-same',
  'person-submits-head',
  'sender-stalls',
  'sender-dies',
] as const;

export interface Mishap {
  what: (typeof MISHAPS)[number];
  /** Timed from the senders' nth write, since that is where races are. Write 0 is the start. */
  afterWrite: number;
  delayMs: number;
  forMs: number;
}

export interface Scenario {
  kind: 'claude' | 'codex' | 'cursor' | 'grok';
  /** Only Cursor does. */
  keepsSentText: boolean;
  ifBusy: IfBusy;
  /** `shared`: another pane's agent could have written it. */
  transcript: 'none' | 'own' | 'shared' | 'created-by-first' | 'never-created';
  text: string;
  /** More messages, each from a process of its own. */
  later: { afterMs: number; isSame: boolean }[];
  /** The earlier turns: true for one that was begun with the very same text. */
  past: boolean[];
  /** The box still shows an earlier message, which was delivered. */
  leftover: boolean;
  /** A flood pushes the echo off the screen at once. */
  replies: 'varied' | 'identical' | 'flood';
  /** From a write to the agent's acting on it. */
  latencyMs: number;
  echoLagMs: number;
  recordLagMs: number;
  turnMs: number;
  /** How many keys in a row it ignores after the paste. */
  swallows: number;
  mishaps: Mishap[];
}

const oneOf = fc.constantFrom;

const mishap = fc.record({
  what: oneOf(...MISHAPS),
  afterWrite: oneOf(0, 1, 1, 2, 2, 2, 3, 4, 4, 5),
  // A look takes 4 ms and a write 2, so the short delays fall before, inside and after each.
  delayMs: oneOf(0, 0, 0, 3, 5, 9, 13, 40, 400, 1500, 1600),
  forMs: oneOf(100, 1000, 2000, 4000, 12_000, 40_000),
});

function scenarios(choices: Partial<{ [Field in keyof Scenario]: fc.Arbitrary<Scenario[Field]> }>) {
  const drawn = fc.record({
    kind: oneOf('claude', 'codex', 'cursor', 'cursor', 'grok'),
    keepsSentText: oneOf(false, true, true),
    ifBusy: oneOf('queue', 'inbox'),
    transcript: oneOf('none', 'none', 'own', 'own', 'shared', 'created-by-first', 'never-created'),
    text: oneOf(...TEXTS),
    later: fc.array(fc.record({ afterMs: oneOf(0, 50, 900, 6000), isSame: fc.boolean() }), { maxLength: 2 }),
    past: fc.array(fc.boolean(), { maxLength: 6 }),
    leftover: oneOf(false, false, false, true),
    replies: oneOf('varied', 'identical', 'flood'),
    latencyMs: oneOf(1, 20, 200),
    echoLagMs: oneOf(0, 0, 400, 7000),
    recordLagMs: oneOf(0, 150, 500),
    turnMs: oneOf(0, 300, 3000),
    swallows: oneOf(0, 0, 0, 1, 2, 3),
    mishaps: fc.array(mishap, { minLength: 1, maxLength: 4 }),
    ...choices,
  });
  return fc.noBias(drawn).map((scenario: Scenario): Scenario => {
    const keepsSentText = scenario.keepsSentText && scenario.kind === 'cursor';
    const transcript = scenario.kind === 'cursor' ? 'none' : scenario.transcript;
    return { ...scenario, keepsSentText, transcript, leftover: scenario.leftover && keepsSentText };
  });
}

export const anyScenario = scenarios({});

export const CALM: Scenario = {
  kind: 'claude',
  keepsSentText: false,
  ifBusy: 'queue',
  transcript: 'none',
  recordLagMs: 0,
  text: TEXTS[1],
  later: [],
  past: [false],
  leftover: false,
  replies: 'varied',
  latencyMs: 1,
  echoLagMs: 0,
  turnMs: 300,
  swallows: 0,
  mishaps: [],
};
export const KEEPER: Scenario = { ...CALM, kind: 'cursor', keepsSentText: true };
export const TALL_TEXT = TEXTS[3];

export function befalls(what: Mishap['what'], afterWrite: number, delayMs = 0, forMs = 2000): Mishap {
  return { what, afterWrite, delayMs, forMs };
}

export const UNSEEN_TURN: Scenario = { ...CALM, replies: 'flood', turnMs: 0 };

export const TORN: Scenario = {
  ...CALM,
  mishaps: [befalls('busy', 0, 0, 40_000), befalls('torn-frame', 2, 400)],
};

/** A frozen agent reads two pastes at once, and its full box shows only the end of the second. */
export const TWO_PASTES: Scenario = {
  ...CALM,
  kind: 'codex',
  text: TALL_TEXT,
  later: [{ afterMs: 50, isSame: true }],
  mishaps: [befalls('lag', 0, 3, 7000)],
};

/** A person recalls the message before any look has shown the box empty. */
export const QUICK_RECALL: Scenario = { ...CALM, mishaps: [befalls('person-recalls', 2, 2)] };

/** Coincidences too rare to leave to chance. Every check begins with them. */
export const RARE: Scenario[] = [
  TORN,
  TWO_PASTES,
  QUICK_RECALL,
  { ...UNSEEN_TURN, swallows: 2 },
  { ...UNSEEN_TURN, mishaps: [befalls('person-recalls', 2, 400)] },
  { ...UNSEEN_TURN, mishaps: [befalls('sender-dies', 2), befalls('person-recalls', 2, 400)] },
  { ...KEEPER, replies: 'flood', mishaps: [befalls('sender-stalls', 2)] },
  { ...KEEPER, replies: 'flood', mishaps: [befalls('sender-dies', 2)] },
  // Whoever takes over must still wait out the pause after the paste.
  { ...CALM, kind: 'cursor', later: [{ afterMs: 50, isSame: false }], mishaps: [befalls('sender-dies', 1)] },
  { ...KEEPER, echoLagMs: 7000 },
  { ...CALM, kind: 'grok', ifBusy: 'inbox', mishaps: [befalls('busy', 1)] },
  { ...CALM, mishaps: [befalls('sender-stalls', 1, 5)] },
  { ...CALM, mishaps: [befalls('restart', 0)] },
  { ...CALM, mishaps: [befalls('unknown-screen', 0)] },
  { ...CALM, mishaps: [befalls('scroll', 0)] },
  { ...CALM, mishaps: [befalls('ignore-keys', 1, 0, 40_000)] },
];

/** It may be slow, swallow two keys, or be at work when the send begins, but it hides nothing. */
export const wellBehaved = scenarios({
  ifBusy: fc.constant('queue'),
  later: fc.constant([]),
  replies: fc.constant('varied'),
  echoLagMs: oneOf(0, 400),
  turnMs: oneOf(300, 3000),
  swallows: oneOf(0, 1, 2),
  mishaps: fc.subarray([befalls('busy', 0)]),
})
  // A busy agent gets one press, and an echo that fills the screen cannot be told from its twin.
  .filter(({ swallows, mishaps }) => swallows === 0 || mishaps.length === 0)
  .filter(({ text, past }) => !text.includes('\n') || !past.includes(true))
  // With no record, a text that is taller than the box and the screen proves nothing by its end.
  .filter(({ kind, text }) => text !== TALL_TEXT || kind === 'claude');
