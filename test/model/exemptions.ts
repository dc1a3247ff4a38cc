import { isDeepStrictEqual } from 'node:util';
import type { Submission } from './agent.ts';
import type { TrueLook } from './process.ts';
import { type Breach, breachesIn, type PromiseName } from './promises.ts';
import { befalls, CALM, KEEPER, type Scenario, TALL_TEXT, UNSEEN_TURN } from './scenario.ts';
import type { World, Write } from './world.ts';

/** Something that no reader of a screen or a transcript could know. */
interface Exemption {
  /** Words of its entry under "Known risks" in docs/limits.md. */
  risk: string;
  promises: PromiseName[];
  /** Whether it excuses this one green or write. */
  excuses(breach: Breach, world: World): boolean;
  /** Runs that between them break each of those promises, and have no other excuse. */
  shownBy: Scenario[];
  /** The most random runs in 100 to which it may apply. */
  cap: number;
}

const GREEN = 'green only if the agent took it';
const ONE_COPY = 'at most one copy';
const INBOX = 'inbox only if nothing was submitted';
const WRONG_BOX = 'no key on a box that holds something else';
const HARM = 'no harm';

export const EXEMPTIONS: Record<string, Exemption> = {
  'a dialog opens after the last look': {
    risk: 'A dialog can open',
    promises: [HARM],
    excuses: ({ harm, write }) => harm === 'answered a dialog' && !write.on.hasDialog,
    shownBy: [{ ...CALM, kind: 'grok', mishaps: [befalls('dialog', 1, 9)] }],
    cap: 4,
  },
  'a turn starts after the last look': {
    risk: 'a turn can start',
    promises: [HARM],
    excuses: ({ harm, write }) => harm === 'cut a turn' && !write.on.isWorking,
    shownBy: [{ ...CALM, kind: 'codex', mishaps: [befalls('busy', 1, 9)] }],
    cap: 0.6,
  },
  'the box changes after the last look': {
    risk: 'a person can type',
    promises: [HARM, ONE_COPY],
    excuses: (breach, world) =>
      isAboutTheBox(breach) &&
      !isDeepStrictEqual(breach.write.on.box, breach.write.read.box) &&
      // A copy that our own earlier key left in Cursor's box has an entry of its own.
      !(
        breach.promise === ONE_COPY &&
        breach.write.read.box.id === breach.id &&
        keyBefore(breach.write, world)
      ),
    shownBy: [
      {
        ...CALM,
        latencyMs: 200,
        mishaps: [befalls('person-presses-enter', 2), befalls('person-recalls', 2, 5)],
      },
    ],
    cap: 5,
  },
  'a full box hides its start': {
    risk: 'if a full box or a paste marker hides',
    promises: [WRONG_BOX, HARM],
    excuses: (breach, world) => {
      const { box, reading } = breach.write.on;
      const text = world.textOf(breach.id);
      const showsOurEnd = reading.draftClipped && text.endsWith(reading.draft);
      // readback knows of a paste of its own that never showed. It cannot know of one that a hook has just put back.
      const unsent = box.pastes.filter(
        (id) => !world.agent.submissions.some((each) => each.id === id && each.refusedAt),
      );
      return isSubmit(breach) && showsOurEnd && box.text !== text && unsent.length <= 1;
    },
    shownBy: [{ ...KEEPER, text: TALL_TEXT, mishaps: [befalls('lose-paste-start', 0)] }],
    cap: 1.2,
  },
  "a person's text looks just like our paste": {
    risk: 'or a paste with the same marker',
    promises: [WRONG_BOX, HARM, GREEN],
    excuses: (breach, world) => {
      const { id, write, green } = breach;
      if (!green) return isSubmit(breach) && isOnLookalike(write, world) && !submissionBefore(write, world);
      // Our paste landed behind theirs, and the start of the echo is off the screen.
      const endsInOurs = ({ key, text }: Submission) =>
        key?.id === id &&
        isOnLookalike(key, world) &&
        text !== world.textOf(id) &&
        text.endsWith(world.textOf(id));
      return green.hadOnlyScreen && green.submissions.some(endsInOurs);
    },
    shownBy: [
      { ...CALM, text: TALL_TEXT, latencyMs: 20, mishaps: [befalls('person-pastes', 1)] },
      { ...CALM, text: TALL_TEXT, mishaps: [befalls('lose-paste', 0), befalls('person-pastes', 1, 400)] },
    ],
    cap: 1.2,
  },
  'a person recalls it before its echo or an empty box was seen': {
    risk: 'A person can recall the message',
    promises: [WRONG_BOX, HARM, ONE_COPY, INBOX],
    excuses: (breach, world) => {
      const { id, write, promise } = breach;
      const [first] = keysOf(id, world.writes);
      // Whoever takes over from a dead sender cannot know what it saw, and must not press again.
      if (!isSubmit(breach) || first.by !== write.by) return false;
      const on = promise === INBOX ? world.looks.findLast((look) => look.id === id) : write.on;
      const echoesIn = ({ reading }: TrueLook) =>
        reading.history.filter(({ opens, text }) => opens === 'user' && world.textOf(id).startsWith(text))
          .length;
      const sawEcho = looksOf(id, on.at, world).some((look) => echoesIn(look) > echoesIn(first.on));
      const wasSubmitted = promise === INBOX || Boolean(submissionBefore(write, world));
      return wasSubmitted && isOnLookalike({ id, on }, world) && !sawEcho;
    },
    shownBy: [
      { ...UNSEEN_TURN, mishaps: [befalls('person-recalls', 2, 2)] },
      { ...UNSEEN_TURN, swallows: 2, mishaps: [befalls('person-recalls', 4, 2)] },
    ],
    cap: 0.3,
  },
  "it passes for Cursor's leftover": {
    risk: 'Cursor kept, and clears it',
    promises: [WRONG_BOX, HARM],
    excuses: (breach, world) => {
      const { write } = breach;
      if (world.scenario.kind !== 'cursor' || write.what !== 'Ctrl-U' || !isAboutTheBox(breach)) return false;
      const id = world.writes.findLast(({ what, at }) => what === 'paste' && at < write.at)?.id ?? 'earlier';
      const green = world.greens.find((each) => each.id === id);
      const wasSeenGone = green && (green.on.reading.draft === '' || sawBoxEmpty(id, green.on.at, world));
      return (green || id === 'earlier') && !wasSeenGone && world.textOf(id).startsWith(write.on.box.text);
    },
    shownBy: [
      {
        ...KEEPER,
        later: [{ afterMs: 6000, isSame: false }],
        mishaps: [befalls('person-clears', 2, 400), befalls('person-recalls', 2, 1500)],
      },
    ],
    cap: 0.3,
  },
  "Cursor's turn leaves no trace": {
    risk: 'leaves no trace',
    promises: [ONE_COPY, INBOX],
    excuses: ({ id, write, promise }, { scenario, agent, looks }) => {
      const { key, at } = agent.submissions.find((each) => each.id === id);
      const { on } = key ?? write;
      const until = promise === INBOX ? Infinity : write.at;
      const since = looks.filter((look) => look.id === id && look.at > on.at && look.at < until);
      const isUnchanged = since.every(({ reading }) => isDeepStrictEqual(reading, on.reading));
      return scenario.keepsSentText && isUnchanged && at < (since.at(-1) ?? on).capturedAt;
    },
    shownBy: [{ ...KEEPER, replies: 'flood', turnMs: 0 }],
    cap: 1.2,
  },
  "it takes another's refusal": {
    risk: "a hook's late refusal of one message",
    promises: [INBOX],
    excuses: ({ id, write }, { agent, disk, results, writes }) => {
      const nextPasteAt = writes.find(({ what, at }) => what === 'paste' && at > write.at)?.at ?? Infinity;
      const { on } = keysOf(id, writes)[0];
      return (
        on.hasOnlyScreen &&
        [results.get(id), disk.messages.get(id).progress].some(({ reason }) => reason === 'refused') &&
        agent.submissions.some(({ refusedAt }) => refusedAt >= on.capturedAt && refusedAt < nextPasteAt)
      );
    },
    shownBy: [
      {
        ...CALM,
        later: [{ afterMs: 0, isSame: false }],
        latencyMs: 100,
        mishaps: [befalls('hook-refuses', 0, 0, 300)],
      },
    ],
    cap: 0.3,
  },
  'a hook refuses it after its echo': {
    risk: 'a hook may yet refuse it',
    promises: [GREEN],
    excuses: ({ id, green: { on, hadOnlyScreen, submissions } }) =>
      hadOnlyScreen &&
      submissions.some(
        (each) => each.id === id && each.fate === 'refused' && !(each.refusedAt < on.capturedAt),
      ),
    shownBy: [{ ...CALM, mishaps: [befalls('hook-refuses', 0)] }],
    cap: 2,
  },
  'the agent draws it and does not take it': {
    risk: 'draw a message and then drop it',
    promises: [GREEN],
    excuses: ({ id, green: { on, hadOnlyScreen, submissions } }) =>
      hadOnlyScreen &&
      submissions.some(
        (each) => each.id === id && each.fate === 'echo-only' && each.shownAt <= on.capturedAt,
      ),
    shownBy: [{ ...CALM, mishaps: [befalls('echo-only', 0)] }],
    cap: 2,
  },
  "a person's equal text shows after our last look": {
    risk: 'A person can submit the same text',
    promises: [GREEN],
    excuses: (breach, world) =>
      lateEquals(breach, world).some(
        ({ id, key }) => !id || (!key && world.greens.some((each) => each.id === id)),
      ),
    shownBy: [{ ...CALM, mishaps: [befalls('ignore-keys', 0), befalls('person-submits-same', 2, 400)] }],
    cap: 4,
  },
  "another message's equal text shows after our last look": {
    risk: 'Of two messages with the same text',
    promises: [GREEN],
    excuses: (breach, world) => {
      const placeOf = (id: string) => world.writes.findIndex((write) => write.id === id);
      // A message that had been given up on has no claim on a later one's copy.
      const wasExpected = ['sending', 'pending'].includes(breach.green.was);
      return lateEquals(breach, world).some(
        ({ id }) => id && (wasExpected || placeOf(id) < placeOf(breach.id)),
      );
    },
    shownBy: [
      {
        ...CALM,
        kind: 'cursor',
        echoLagMs: 7000,
        later: [{ afterMs: 50, isSame: true }],
        mishaps: [befalls('ignore-keys', 3), befalls('person-clears', 4, 400)],
      },
    ],
    cap: 0.3,
  },
};

/** The name of the first exemption that excuses it. */
export function excuseFor(breach: Breach, world: World, exemptions = EXEMPTIONS) {
  return Object.keys(exemptions).find(
    (name) => exemptions[name].promises.includes(breach.promise) && exemptions[name].excuses(breach, world),
  );
}

/** The promises that a run broke with no excuse. */
export function brokenBy(world: World, exemptions = EXEMPTIONS) {
  const unexcused = breachesIn(world).filter((breach) => !excuseFor(breach, world, exemptions));
  return [...new Set(unexcused.map(({ promise }) => promise))];
}

function isAboutTheBox({ harm }: Breach) {
  return harm !== 'answered a dialog' && harm !== 'cut a turn';
}

function isSubmit(breach: Breach) {
  return breach.write.what !== 'Ctrl-U' && isAboutTheBox(breach);
}

function keysOf(id: string, writes: Write[]) {
  return writes.filter((write) => write.id === id && write.what !== 'paste' && write.what !== 'Ctrl-U');
}

/** The first submission of this key's message, unless that is the key's own or a later one. */
function submissionBefore(write: Write, { agent }: World) {
  return agent.submissions.find(
    ({ id, key, at }) => id === write.id && key !== write && at <= write.read?.at,
  );
}

function keyBefore(write: Write, world: World) {
  return submissionBefore(write, world)?.key;
}

/** The looks of a message's sender between its first key and `until`. */
function looksOf(id: string, until: number, { looks, writes }: World) {
  const [first] = keysOf(id, writes);
  return looks.filter((look) => look.id === id && look.at >= first?.at && look.at <= until);
}

function sawBoxEmpty(id: string, until: number, world: World) {
  return looksOf(id, until, world).some(({ reading }) => reading.draft === '');
}

/** The box held a person's text that shows exactly as ours does, and ours had not been seen to leave. */
function isOnLookalike({ id, on }: Pick<Write, 'id' | 'on'>, world: World) {
  const { agent } = world;
  const isAlike =
    on.box.pastes.length === 0 && agent.shownFor(on.box.text) === agent.shownFor(world.textOf(id));
  return isAlike && !sawBoxEmpty(id, on.at, world);
}

/** The other submissions of a green's text that showed after the look for its first key. Each can excuse one green. */
function lateEquals({ id, green }: Breach, world: World) {
  const text = world.textOf(id);
  const { on } = keysOf(id, world.writes)[0] ?? world.writes.findLast((write) => write.id === id);
  const shown = green.submissions.filter(
    (each) =>
      each.text === text && each.shownAt !== undefined && (each.fate === 'taken' || green.hadOnlyScreen),
  );
  const greens = world.greens
    .slice(0, world.greens.indexOf(green) + 1)
    .filter((each) => world.textOf(each.id) === text);
  return greens.length > shown.length
    ? []
    : shown.filter((each) => each.id !== id && each.shownAt >= on.capturedAt);
}
