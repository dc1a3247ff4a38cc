import { profileOf } from '../agents/profiles.ts';
import { pidOf } from '../fleet/occupant.ts';
import { type Sighting, sizeOf } from '../fleet/sighting.ts';
import type { Ledger } from '../ledger/ledger.ts';
import type { Baseline, Evidence, Message, Watch } from '../ledger/message.ts';
import { isRunning } from '../processes/processes.ts';
import type { Claimant } from './evidence/attribute.ts';
import { findProofs, type Proofs } from './evidence/proofs.ts';
import { areTwins } from './evidence/records.ts';
import { isUnbroken, keepVigil, type Vigil } from './evidence/vigil.ts';
import { afterOthersSettled, notesFrom, withLatestBaseline } from './evidence/watch-changes.ts';
import { locate, type Whereabouts } from './evidence/whereabouts.ts';
import type { Outcome } from './send/attempt.ts';
import { DOUBT_MS, suggestedStanding } from './standing.ts';
import { markTranscripts, TranscriptReader } from './transcript-reader.ts';
import { acceptEvidence, leaveOpen } from './transitions.ts';

/** How far back a text must be without a twin to count as unique. */
const RECENT_MESSAGES = 100;

type Watched = Claimant & { message: Message };

/** What one look means for one typed message. */
interface Finding {
  message: Message;
  where: Whereabouts;
  evidence?: Evidence | undefined;
  glimpsedAt?: number | undefined;
  outcome?: Outcome | undefined;
  changes?: Partial<Message> | undefined;
}

/** Holds every look, whoever took it and why, against all the messages typed into that agent. */
export class Witness {
  readonly #ledger: Ledger;
  readonly #vigils = new Map<string, Vigil>();
  readonly #doubtedSince = new Map<string, number>();
  readonly #glimpsedAt = new Map<string, number>();
  readonly #readers = new Map<string, TranscriptReader>();

  constructor(ledger: Ledger) {
    this.#ledger = ledger;
  }

  /** Starts the watch on a message that is about to be pasted into the screen of `sighting`. */
  begin(id: string, sighting: Sighting): Watch {
    this.#keepVigil(id, 'box', sighting);
    return {
      baselines: [baselineOf(sighting)],
      size: sizeOf(sighting.frame),
      presses: 0,
      busyAtPress: false,
      leftBox: false,
      transcripts: markTranscripts(sighting),
      recordsSpent: 0,
      needsRecord: false,
    };
  }

  /** Whether the last look found a pending message missing, and more looks will settle it. */
  doubts(id: string): boolean {
    return this.#doubtedSince.has(id);
  }

  /** Whether the last look showed an echo that counts only if another look shows it too. */
  hasGlimpsed(id: string): boolean {
    return this.#glimpsedAt.has(id);
  }

  /** Moves receipts on, and says where each message shows. `sighting` is undefined once the agent has gone. */
  async observe(agent: string, sighting: Sighting | undefined): Promise<Map<string, Whereabouts>> {
    let findings = this.#examine(agent, sighting);
    if (
      !this.#ledger.db.readOnly &&
      findings.some(({ evidence, outcome, changes }) => evidence || outcome || changes)
    ) {
      // Again under the write lock: another process may have spent the same evidence since.
      findings = await this.#ledger.commit(() =>
        this.#examine(agent, sighting).map((finding) => this.#record(finding)),
      );
    }
    for (const { message, where, evidence, glimpsedAt } of findings) {
      this.#keepVigil(message.id, where, evidence ? undefined : sighting);
      if (glimpsedAt === undefined) this.#glimpsedAt.delete(message.id);
      else this.#glimpsedAt.set(message.id, glimpsedAt);
    }
    if (!sighting || findings.every(({ evidence }) => evidence)) this.#readers.delete(agent);
    return new Map(findings.map(({ message, where }) => [message.id, where]));
  }

  #examine(agent: string, sighting: Sighting | undefined): Finding[] {
    const watched = this.#watched(agent, sighting);
    if (watched.length === 0) return [];
    const { proven, glimpsed } = this.#proofs(agent, watched, sighting);
    const settled = watched.flatMap((each): [Claimant, Evidence][] => {
      const evidence = proven.get(each.id);
      return evidence ? [[each, evidence]] : [];
    });
    return watched.map((each) => {
      const { id, message, where } = each;
      if (proven.has(id)) return { message, where, evidence: proven.get(id) };
      // A screen that may hold its own echo, not yet steady, must not become its baseline. A twin's could be anyone's.
      const isGlimpsed = glimpsed.has(id) && !settled.some(([other]) => areTwins(other, each));
      const screen = sighting && !isGlimpsed ? baselineOf(sighting) : undefined;
      const changes =
        settled.length > 0 ? { watch: afterOthersSettled(each, settled, screen) } : notesOn(each, sighting);
      return {
        message,
        where,
        changes,
        glimpsedAt: glimpsed.get(id),
        outcome: this.#standing(each, sighting),
      };
    });
  }

  #watched(agent: string, sighting: Sighting | undefined): Watched[] {
    const { messages } = this.#ledger;
    const all = messages.watched(agent);
    // A look from before the last paste would be held against the wrong messages.
    if (all.length === 0 || (sighting && all.some(({ typedAt }) => Number(typedAt) > sighting.at))) return [];
    const typed = all.map((message) => {
      const vigil = this.#vigils.get(message.id);
      return {
        message,
        id: message.id,
        text: messages.text(message.wire),
        shown: message.shown,
        watch: message.watch as Watch,
        vigil: sighting && isUnbroken(vigil, sighting.at, sizeOf(sighting.frame)) ? vigil : undefined,
        glimpsedAt: this.#glimpsedAt.get(message.id),
        expected: message.status === 'sending' || message.status === 'pending',
      };
    });
    const places = sighting
      ? locate(typed, messages.lastTyped(agent, 1)[0]?.id, sighting.reading, sighting.profile.handling)
      : [];
    return typed.map((each, index) => ({ ...each, where: places[index] ?? 'nowhere' }));
  }

  #proofs(agent: string, watched: Watched[], sighting: Sighting | undefined): Proofs {
    const records = this.#readerFor(agent, watched[0]?.message.kind)?.recordsSince(
      watched.map(({ watch }) => watch),
      sighting,
    );
    const scene = sighting && {
      at: sighting.at,
      size: sizeOf(sighting.frame),
      reading: sighting.reading,
      handling: sighting.profile.handling,
      tagsQueue: sighting.profile.history.waiting !== undefined,
      otherTexts: (id: string) => this.#otherTexts(agent, id),
    };
    return findProofs(watched, records ?? [], scene, Date.now());
  }

  #readerFor(agent: string, kind: string | undefined): TranscriptReader | undefined {
    const shape = profileOf(kind ?? null)?.transcript;
    if (shape && !this.#readers.has(agent)) this.#readers.set(agent, new TranscriptReader(shape));
    return this.#readers.get(agent);
  }

  #otherTexts(agent: string, id: string): string[] {
    const { messages } = this.#ledger;
    const others = messages.lastTyped(agent, RECENT_MESSAGES).filter((message) => message.id !== id);
    return others.map(({ wire }) => messages.text(wire));
  }

  /** Good news is taken at once; bad news only when it lasts, or the agent has gone. */
  #standing({ id, message, where }: Watched, sighting: Sighting | undefined): Outcome | undefined {
    const outcome = suggestedStanding(message.status, where, sighting?.reading);
    if (!sighting) return outcome;
    if (sighting.at < message.updatedAt) return undefined;
    if (outcome?.status !== 'unconfirmed') {
      this.#doubtedSince.delete(id);
      return outcome;
    }
    const since = this.#doubtedSince.get(id) ?? sighting.at;
    this.#doubtedSince.set(id, since);
    return sighting.at - since >= DOUBT_MS ? outcome : undefined;
  }

  #record(finding: Finding): Finding {
    const { message, evidence, outcome, changes } = finding;
    if (changes) this.#ledger.messages.update(message.id, changes);
    if (evidence) acceptEvidence(this.#ledger, message, evidence);
    else if (outcome) leaveOpen(this.#ledger, message, outcome);
    return finding;
  }

  /** With no sighting, the watch on this message is over. */
  #keepVigil(id: string, where: Whereabouts, sighting: Sighting | undefined): void {
    const vigil =
      sighting && keepVigil(this.#vigils.get(id), where, baselineOf(sighting), sizeOf(sighting.frame));
    if (vigil) this.#vigils.set(id, vigil);
    else this.#vigils.delete(id);
    if (!sighting) this.#doubtedSince.delete(id);
  }
}

export function withBaseline(watch: Watch, sighting: Sighting): Watch {
  return withLatestBaseline(watch, baselineOf(sighting));
}

function baselineOf({ at, reading }: Sighting): Baseline {
  return { at, rows: reading.history };
}

function notesOn(watched: Watched, sighting: Sighting | undefined): Partial<Message> | undefined {
  const { status, agent } = watched.message;
  // Its sender keeps the record itself.
  if (status === 'sending') return undefined;
  if (sighting) return notesFrom(watched, sighting.reading, sighting.at);
  // A suspended agent has left the foreground, and may come back with its queue.
  return isRunning(pidOf(agent)) ? undefined : { watch: null };
}
