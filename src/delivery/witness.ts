import { pidOf } from '../fleet/occupant.ts';
import { type Sighting, sizeOf } from '../fleet/sighting.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { Baseline, Evidence, Message, Watch } from '../ledger/message.ts';
import { isRunning } from '../processes/processes.ts';
import { attributeEchoes, type Claimant } from './evidence/attribute.ts';
import { keepVigil, type Vigil } from './evidence/vigil.ts';
import { locate, type Whereabouts } from './evidence/whereabouts.ts';
import type { Outcome } from './send/attempt.ts';
import { DOUBT_MS, suggestedStanding } from './standing.ts';
import { acceptEvidence, leaveOpen } from './transitions.ts';

const WATCH_MS = 24 * 3_600_000;
/** How far back a text must be without a twin to count as unique. */
const RECENT_MESSAGES = 100;

/** What one look means for one typed message. */
interface Finding {
  message: Message;
  where: Whereabouts;
  evidence: Evidence | undefined;
  outcome: Outcome | undefined;
  changes: Partial<Message> | undefined;
}

/** Holds every look, whoever took it and why, against all the messages typed into that agent. */
export class Witness {
  readonly #ledger: Ledger;
  readonly #vigils = new Map<string, Vigil>();
  readonly #doubtedSince = new Map<string, number>();

  constructor(ledger: Ledger) {
    this.#ledger = ledger;
  }

  /** Starts the watch on a message that is about to be pasted into the screen of `sighting`. */
  begin(id: string, sighting: Sighting): Watch {
    const size = sizeOf(sighting.frame);
    this.#remember(id, keepVigil(undefined, 'box', baselineOf(sighting), size));
    return { baselines: [baselineOf(sighting)], size, presses: 0, busyAtPress: false, leftBox: false };
  }

  /** Whether the last look found a pending message missing, and more looks will settle it. */
  doubts(id: string): boolean {
    return this.#doubtedSince.has(id);
  }

  /** Moves receipts on, and says where each message shows. `sighting` is undefined once the agent has gone. */
  async observe(agent: string, sighting: Sighting | undefined): Promise<Map<string, Whereabouts>> {
    let findings = this.#examine(agent, sighting);
    if (
      !this.#ledger.db.readOnly &&
      findings.some(({ evidence, outcome, changes }) => evidence || outcome || changes)
    ) {
      // Again under the write lock: another process may have spent the same echo since.
      findings = await this.#ledger.commit(() =>
        this.#examine(agent, sighting).map((finding) => this.#record(finding)),
      );
    }
    for (const { message, where, evidence } of findings) {
      const vigil = this.#vigils.get(message.id);
      const isOver = evidence || !sighting;
      this.#remember(
        message.id,
        isOver ? undefined : keepVigil(vigil, where, baselineOf(sighting), sizeOf(sighting.frame)),
      );
      if (isOver) this.#doubtedSince.delete(message.id);
    }
    return new Map(findings.map(({ message, where }) => [message.id, where]));
  }

  #examine(agent: string, sighting: Sighting | undefined): Finding[] {
    // A look says nothing of a message that was typed after it.
    const watched = this.#ledger.messages
      .watched(agent)
      .filter(({ typedAt }) => !sighting || Number(typedAt) <= sighting.at);
    if (watched.length === 0) return [];
    if (!sighting) return watched.map((message) => this.#afterExit(message));

    const claimants = this.#claimants(watched, sighting);
    const echoes = attributeEchoes(claimants, {
      at: sighting.at,
      size: sizeOf(sighting.frame),
      reading: sighting.reading,
      handling: sighting.profile.handling,
      otherTexts: (id) => this.#otherTexts(agent, id),
    });
    return watched.map((message, index) => {
      const claimant = claimants[index] as Claimant;
      const evidence = echoes.get(message.id);
      return {
        message,
        where: claimant.where,
        evidence,
        outcome: evidence ? undefined : this.#standing(message, claimant.where, sighting),
        changes: evidence ? undefined : changesTo(message, claimant, sighting, echoes.size > 0),
      };
    });
  }

  #claimants(watched: Message[], { key, reading, profile }: Sighting): Claimant[] {
    const { messages } = this.#ledger;
    const typed = watched.map(({ id, wire, shown, watch, status }) => ({
      id,
      text: messages.text(wire),
      shown,
      watch: watch as Watch,
      vigil: this.#vigils.get(id),
      expected: status === 'sending' || status === 'pending',
    }));
    const places = locate(typed, messages.lastTyped(key, 1)[0]?.id, reading, profile.handling);
    return typed.map((each, index) => ({ ...each, where: places[index] as Whereabouts }));
  }

  #otherTexts(agent: string, id: string): string[] {
    const { messages } = this.#ledger;
    const others = messages.lastTyped(agent, RECENT_MESSAGES).filter((message) => message.id !== id);
    return others.map(({ wire }) => messages.text(wire));
  }

  /** Good news is taken at once; bad news only when it lasts. */
  #standing(
    { id, status, updatedAt }: Message,
    where: Whereabouts,
    { at, reading }: Sighting,
  ): Outcome | undefined {
    const outcome = at < updatedAt ? undefined : suggestedStanding(status, where, reading);
    if (outcome?.status !== 'unconfirmed') {
      this.#doubtedSince.delete(id);
      return outcome;
    }
    const since = this.#doubtedSince.get(id) ?? at;
    this.#doubtedSince.set(id, since);
    return at - since >= DOUBT_MS ? outcome : undefined;
  }

  #afterExit(message: Message): Finding {
    // A suspended agent has left the foreground, and may come back with its queue.
    const changes = isRunning(pidOf(message.agent)) ? undefined : { watch: null };
    const outcome = suggestedStanding(message.status, 'nowhere', undefined);
    return { message, where: 'nowhere', evidence: undefined, outcome, changes };
  }

  #record(finding: Finding): Finding {
    const { message, evidence, outcome, changes } = finding;
    if (changes) this.#ledger.messages.update(message.id, changes);
    if (evidence) acceptEvidence(this.#ledger, message, evidence);
    else if (outcome) leaveOpen(this.#ledger, message, outcome);
    return finding;
  }

  #remember(id: string, vigil: Vigil | undefined): void {
    if (vigil) this.#vigils.set(id, vigil);
    else this.#vigils.delete(id);
  }
}

export function baselineOf({ at, reading }: Sighting): Baseline {
  return { at, rows: reading.history };
}

/** The first baseline stays, since it was taken before a tall draft could hide anything. */
export function withBaseline(watch: Watch, sighting: Sighting): Watch {
  return { ...watch, baselines: [...watch.baselines.slice(0, 1), baselineOf(sighting)] };
}

function changesTo(
  message: Message,
  { watch, where, shown }: Claimant,
  sighting: Sighting,
  echoSpent: boolean,
): Partial<Message> | undefined {
  const { draft } = sighting.reading;
  if (sighting.at - Number(message.typedAt) > WATCH_MS) return { watch: null };
  // One echo settles one message: from here on, this one is old to all the others.
  if (echoSpent) return { watch: withBaseline(watch, sighting) };
  // Its sender records these itself, with its press.
  if (message.status === 'sending') return undefined;
  if (where === 'box' && shown === null) return { shown: draft };
  if (draft === '' && shown !== null && !watch.leftBox) return { watch: { ...watch, leftBox: true } };
  return undefined;
}
