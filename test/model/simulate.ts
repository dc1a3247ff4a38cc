import type { Key } from '../../src/agents/handling.ts';
import { profileOf } from '../../src/agents/profiles.ts';
import { afterAction, afterLook, newAttempt, type Outcome } from '../../src/delivery/send/attempt.ts';
import { decide, GUARDS, type Guards } from '../../src/delivery/send/decide.ts';
import { orphanOutcome, progressOf } from '../../src/delivery/send/deliver.ts';
import { Agent } from './agent.ts';
import { Clock } from './clock.ts';
import type { Mishap, Scenario } from './scenario.ts';
import { type Screen, Watcher } from './watcher.ts';

/** Far beyond any bound that is promised, so that a send which never ends still lets the test end. */
const GIVE_UP_MS = 300_000;
const FOLLOW_UP = { looks: 6, everyMs: 1400 };
/** While nothing happens, looks are this far apart. The ones left out would all show the same screen. */
const QUIET_LOOK_MS = 750;

/** A look, with the truth behind it. */
export interface Glimpse extends Screen {
  inputOff: boolean;
  box: Agent['box'];
}

export interface Write {
  what: 'paste' | Key;
  at: number;
  /** The last look before it. */
  on: Glimpse;
}

export type Run = ReturnType<typeof simulate>;

/** One send from start to end, and then a while of looking again, as `readback receipt --wait` would. */
export function simulate(scenario: Scenario, guards: Guards = GUARDS, { trustsOneLook = false } = {}) {
  const { handling, history } = profileOf(scenario.kind);
  const clock = new Clock();
  const agent = new Agent(scenario, clock);
  const watcher = new Watcher(scenario.text, handling, Boolean(history.waiting) && !trustsOneLook);
  const writes: Write[] = [];
  /** Stalls and deaths that take hold at the sender's next step. */
  const interruptions: Mishap[] = [];
  let absentMs = 0;
  let deaths = 0;
  /** A message recalled before any look has shown the box empty cannot be told from one that never left. */
  let canTellARecall = false;

  function strike(mishap: Mishap) {
    if (mishap.what.startsWith('sender-')) interruptions.push(mishap);
    else if (mishap.what !== 'person-recalls' || canTellARecall) agent.suffer(mishap);
  }

  function scheduleMishaps() {
    for (const mishap of scenario.mishaps.filter(({ afterWrite }) => afterWrite === writes.length)) {
      clock.after(mishap.delayMs, () => strike(mishap));
    }
  }

  /** Lets time pass for the sender. False if it did not live through it. */
  function survives(ms: number) {
    clock.advance(ms);
    const interruption = interruptions.shift();
    if (!interruption) return true;
    const dies = interruption.what === 'sender-dies';
    canTellARecall ||= dies && watcher.watch?.presses > 0;
    absentMs += interruption.forMs;
    clock.advance(interruption.forMs);
    return !dies;
  }

  function glimpse(): Glimpse | undefined {
    const at = clock.now;
    clock.advance(2);
    if (agent.exited) return undefined;
    const reading = agent.read();
    canTellARecall ||= agent.submissions > 0 && reading.draft === '';
    return { at, size: `${agent.height}`, reading, inputOff: agent.is('input-off'), box: agent.box };
  }

  function write(what: Write['what'], on: Glimpse) {
    clock.advance(2);
    if (what === 'paste') agent.paste(scenario.text);
    else agent.press(what);
    writes.push({ what, at: clock.now, on });
    scheduleMishaps();
  }

  /** The driver's loop, for one process. */
  function drive(): Outcome['status'] | 'delivered' | 'died' | 'sending' {
    const progress = deaths > 0 ? progressOf(watcher, clock.now) : undefined;
    let attempt = { ...newAttempt(handling, scenario.ifBusy, clock.now), ...progress };
    while (clock.now < GIVE_UP_MS) {
      const seen = glimpse();
      if (!survives(2)) return 'died';
      const look = seen && { ...seen, where: watcher.observe(seen), leftover: seen.box.isLeftover };
      if (watcher.isGreen) return 'delivered';
      if (look) attempt = afterLook(attempt, look);

      const action = decide(attempt, look, clock.now, guards);
      if (action.do === 'end') {
        return (progress ? orphanOutcome(action.outcome, attempt, progress) : action.outcome).status;
      }
      if (action.do === 'paste') watcher.recordTyping(seen, clock.now);
      const quietMs = action.do === 'look' ? Math.min(clock.quietMs, QUIET_LOOK_MS) : 0;
      if ('afterMs' in action && !survives(Math.max(action.afterMs, quietMs))) return 'died';
      if (action.do === 'arm') watcher.recordPress(seen, attempt);
      if (action.do === 'paste' || 'key' in action) write(action.key ?? 'paste', seen);
      attempt = afterAction(attempt, action, look, clock.now);
      if (!survives(0)) return 'died';
    }
    return 'sending';
  }

  scheduleMishaps();
  let status = drive();
  while (status === 'died') {
    deaths += 1;
    watcher.changeProcess();
    status = watcher.typedAt === null ? 'inbox' : drive();
  }
  const workedMs = clock.now - absentMs;

  // Taken at the moment of the green: a copy that arrives later does not excuse it.
  let copiesAtGreen = watcher.isGreen ? agent.copies : undefined;
  for (let looks = 0; looks < FOLLOW_UP.looks && watcher.watch && !watcher.isGreen; looks++) {
    const seen = glimpse();
    if (seen) watcher.observe(seen);
    if (watcher.isGreen) copiesAtGreen = agent.copies;
    clock.advance(FOLLOW_UP.everyMs);
  }
  clock.advance(GIVE_UP_MS);

  return { scenario, status, copiesAtGreen, workedMs, deaths, writes, agent };
}
