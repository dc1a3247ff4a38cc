import { linesOf } from '../agents/echoes.ts';
import type { Reading } from '../agents/reading.ts';
import { type Observation, screenOf } from '../fleet/observation.ts';
import { codeOf, Failure, messageOf } from '../system/errors.ts';
import { KEY_BYTES } from '../system/keys.ts';
import { hasUnreadKeys } from '../system/processes/processes.ts';
import { withoutWhitespace } from '../system/text.ts';
import { momentOn } from '../system/time.ts';
import type { Action, Look } from './attempt.ts';
import { decide, FRESH_MS } from './decide.ts';
import type { BeforeWrite, Event, NewPaste } from './events.ts';
import { hasArrived, leftoverIn } from './evidence/location.ts';
import { newEchoes } from './evidence/new-echoes.ts';
import { observe } from './evidence.ts';
import type { Message } from './message.ts';
import type { Location } from './paste.ts';
import { isAwake } from './probe.ts';
import type { Attempt, Sending, Stalled } from './progress.ts';
import type { Sender } from './sender.ts';
import { olderMail, workAhead } from './waiting.ts';

/** tmux's guard stops a write when the pane changed after the look. The next look normally shows why. */
const MAX_REFUSALS = 5;
const WRITES: Action['do'][] = ['clear', 'paste', 'press', 'probe'];

/** Looks, decides and acts for one message, under a lease that the caller holds. */
export class Driver {
  readonly #sender: Sender;
  readonly #message: Message;
  readonly #ticket: number;
  /** A press has gone to tmux, and has not been counted yet. */
  #isPressing = false;

  constructor(sender: Sender, message: Message, ticket: number) {
    this.#sender = sender;
    this.#message = message;
    this.#ticket = ticket;
  }

  async run({ isOrphan }: { isOrphan: boolean }): Promise<void> {
    const { clock, profiles, store } = this.#sender;
    const { kind } = this.#message;
    const input = profiles.of(kind)?.input;
    const ticket = this.#ticket;
    if (!input) {
      const result: Stalled = { status: 'inbox', reason: 'error', cause: { is: 'no-profile' } };
      return store.commit(() => this.#apply({ type: 'send-ended', at: clock.now(), ticket, result }));
    }
    const text = store.messages.text(this.#message.typedText);
    const keys = input.rewrites?.test(text) ? { ...input, submitKey: input.queueKey } : input;
    this.#apply({ type: 'lease-taken', ...momentOn(clock), text, input: keys, isOrphan });
    const ending = await this.#loop().then(
      (result) => result && ({ type: 'send-ended', result } as const),
      (error) => {
        const wasRefused = codeOf(error) === 'tmux-refused';
        return {
          type: 'send-failed',
          error: messageOf(error),
          wasPressing: this.#isPressing && !wasRefused,
        } as const;
      },
    );
    if (ending) await store.commit(() => this.#apply({ ...ending, at: clock.now(), ticket }));
  }

  /** Undefined where the message was settled meanwhile: by evidence, a cancel, or whoever took over the lease. */
  async #loop(): Promise<Stalled | undefined> {
    const { socket, clock, panes, store, guards } = this.#sender;
    const { id, agent: key, pane } = this.#message;
    let isScreenOnly = false;
    for (let refusals = 0; refusals < MAX_REFUSALS; ) {
      const observation = await panes.look({ key, pane }, { isScreenOnly });
      const locations = await observe(this.#sender, key, observation);
      const earlier = this.#ownSend()?.attempt;
      const look =
        earlier && observation && this.#lookOf(observation, locations.get(id) ?? 'nowhere', earlier);
      if (look) this.#apply({ type: 'sender-looked', at: clock.now(), look });
      const attempt = this.#ownSend()?.attempt;
      if (!attempt) return undefined;

      const action = decide(attempt, look, clock.tick(), guards);
      if (action.do === 'end') return action.result;
      // An editor can open with no sign on the screen. So before a write, look again, at the processes too.
      if (isScreenOnly && WRITES.includes(action.do)) {
        isScreenOnly = false;
        continue;
      }
      isScreenOnly = isFollowedByWaiting(action, attempt);
      if (
        action.do === 'paste' &&
        this.#olderMail(observation).length > 0 &&
        store.roles.isCourierRunning(socket)
      )
        return { status: 'inbox', reason: 'behind' };
      // A person's own draft gets a space only where a second copy is at stake.
      const isSpared = this.#message.options.found && !attempt.input.keepsSentText;
      if (action.do === 'probe' && observation)
        action.isAwake = isSpared
          ? !hasUnreadKeys(observation.pid)
          : await isAwake(this.#sender, observation);
      if (observation && look && (await this.#perform(action, observation)))
        this.#apply({ type: 'acted', ...momentOn(clock), action, look });
      else refusals += 1;
      this.#isPressing = false;
      // A look during the agent's pause could lead to nothing but waiting.
      const { pauseMs } = attempt.input;
      if (action.do === 'paste' && pauseMs > 0) await clock.sleep(pauseMs);
    }
    throw new Failure('tmux-refused', 'each look was out of date before its write could go');
  }

  #lookOf(observation: Observation, location: Location, attempt: Attempt): Look {
    const { pastedAt, cleared } = attempt;
    const { tick, reading, pane } = observation;
    const draft = withoutWhitespace(reading.draft ?? '');
    const isHalfCleared =
      cleared !== null && Boolean(reading.draft) && withoutWhitespace(cleared).startsWith(draft);
    const leftover = pastedAt === null ? leftoverIn(this.#sender.store.messages, observation) : undefined;
    const isKept = leftover !== undefined && hasArrived(leftover);
    return {
      tick,
      reading,
      inputOff: pane.inputOff,
      location,
      leftover: isKept || isHalfCleared,
      followsLostPaste: reading.draftClipped && this.#followsLostPaste(attempt),
      showsEcho: location === 'box' && attempt.presses > 0 && this.#hasNewEcho(attempt, reading),
    };
  }

  #hasNewEcho({ conversation }: Attempt, { history }: Reading): boolean {
    const text = this.#sender.store.messages.text(this.#message.typedText);
    return newEchoes(linesOf(conversation), linesOf(history), text).length > 0;
  }

  /** False for a retry that finds its text in the box: a person has had the chance to look at it. */
  #followsLostPaste({ earlierPaste, isOrphan }: Attempt): boolean {
    const pastes = this.#sender.store.messages
      .lastTyped(this.#message.agent, 2)
      .map(({ progress }) => progress.paste);
    if (!isOrphan && pastes.at(-1)?.seq === earlierPaste?.seq) return false;
    return [earlierPaste, ...pastes].some((paste) => paste?.shown === null && paste.awaited?.leftBox);
  }

  /** False where the write was held back, and nothing reached the pane. */
  async #perform(action: Exclude<Action, { do: 'end' }>, observation: Observation): Promise<boolean> {
    const { clock, panes } = this.#sender;
    switch (action.do) {
      case 'look':
        await clock.sleep(action.afterMs);
        return true;
      case 'probe':
        return true;
      case 'clear':
        return panes.press(observation.pane, KEY_BYTES[action.key]);
      case 'paste':
        return this.#paste(observation);
      case 'arm':
        return this.#record({
          type: 'pressing',
          at: clock.now(),
          ...beforeWrite(this.#sender, this.#message, observation),
        });
      case 'press':
        this.#isPressing = true;
        return panes.press(observation.pane, KEY_BYTES[action.key]);
    }
  }

  async #paste(observation: Observation): Promise<boolean> {
    const { clock, panes } = this.#sender;
    const paste = beforePaste(this.#sender, this.#message, observation);
    if (
      !(await this.#record({
        type: 'pasting',
        at: clock.now(),
        ...paste,
        passed: this.#olderMail(observation),
      }))
    )
      return false;
    // The record may have waited long for the disk, or for another process's lock.
    const isFresh = clock.tick() - observation.tick <= FRESH_MS;
    if (isFresh && (await panes.paste(observation.pane, paste.text))) return true;
    await this.#record({
      type: 'paste-withheld',
      at: clock.now(),
      why: isFresh ? 'the pane changed' : 'the look grew old',
    });
    return false;
  }

  /** Puts a step on disk before it is taken, if the message and the lease are still ours. */
  #record(event: Event): Promise<boolean> {
    const { store } = this.#sender;
    return store.commit(() => {
      const isOurs = this.#ownSend() !== undefined && store.leases.renew(this.#ticket);
      if (isOurs) this.#apply(event);
      return isOurs;
    });
  }

  #apply(event: Event): void {
    this.#sender.store.messages.apply(this.#message.id, event);
  }

  /** What a new send would overtake. A courier takes the oldest, and a retry or a follow-up may overtake. */
  #olderMail(observation: Observation | undefined): string[] {
    const { clock, store } = this.#sender;
    if (this.#ownSend()?.before || this.#message.options.continues) return [];
    const open = store.messages.openBeside(this.#message);
    const work = workAhead(store.messages.underWay(this.#message.agent), this.#message);
    return [...work, ...olderMail(open, this.#message, clock.now(), observation?.pane.startedAt)].map(
      ({ id }) => id,
    );
  }

  #ownSend(): Sending | undefined {
    const { messages, leases } = this.#sender.store;
    const { progress } = messages.get(this.#message.id);
    const isOurs =
      progress.status === 'sending' && progress.ticket === this.#ticket && leases.isLive(this.#ticket);
    return isOurs ? progress : undefined;
  }
}

/** Whether the next look is only to see if the text has shown, or has been taken. */
function isFollowedByWaiting(action: Action, { pastedAt }: Attempt): boolean {
  return action.do === 'paste' || action.do === 'press' || (action.do === 'look' && pastedAt !== null);
}

function beforeWrite({ panes, store }: Sender, message: Message, observation: Observation): BeforeWrite {
  const text = store.messages.text(message.typedText);
  return { screen: screenOf(observation), text, transcripts: panes.transcripts.mark(observation) };
}

export function beforePaste(sender: Sender, message: Message, observation: Observation): NewPaste {
  const [last] = sender.store.messages.lastTyped(message.agent, 1);
  const seq = (last?.progress.paste?.seq ?? 0) + 1;
  return { ...beforeWrite(sender, message, observation), tick: sender.clock.tick(), seq };
}
