import { BUSY_BY_FILE, type Reading } from '../../agents/reading.ts';
import type { TranscriptFormat } from '../../agents/transcripts/format.ts';
import { memo } from '../../system/memo.ts';
import { digestOfEnd } from '../../turns/screen.ts';
import type { Observation } from '../observation.ts';
import { locationOf, looksAtRest, pathsIn } from '../transcripts/locate.ts';
import { Transcript } from '../transcripts/read.ts';
import { isOpenTurn, type RecordedWork, recordedOf, SETTLE_MS } from './last-turn.ts';
import { RECORD_LAG_MS } from './start.ts';

const BUSY = { state: 'busy', rule: BUSY_BY_FILE.transcript } as const;
const KEPT_AGENTS = 1024;
/** Finding a transcript can cost a look at every process, and a send looks many times a second. */
const REREAD_MS = 250;

interface Kept {
  /** The end of the conversation on the screen, and since when it has been that. */
  shown?: { digest: string; tick: number };
  dueTick: number;
  recorded?: RecordedWork | undefined;
  isOpen: boolean;
}

/** An agent can look idle in mid-turn, as Claude does while it streams above a draft. Its transcript outranks that. */
export class OpenTurns {
  readonly #kept = memo<Kept>(KEPT_AGENTS);
  /** By the calm reading. A screen that stands still must keep the same one. */
  readonly #busy = new WeakMap<Reading, Reading>();

  apply(agent: Observation): Observation {
    const { reading, profile } = agent;
    const format = profile.transcript;
    if (!format || format.mayLackEnds || !looksAtRest(reading.live ?? reading)) return agent;
    if (!this.#isOpen(agent, format)) return agent;
    const changes = reading.live ? { live: { ...reading.live, ...BUSY } } : { ...BUSY, signs: [] };
    const busy = this.#busy.get(reading) ?? { ...reading, ...changes };
    this.#busy.set(reading, busy);
    return { ...agent, reading: busy };
  }

  #isOpen(agent: Observation, format: TranscriptFormat): boolean {
    const { key, reading, tick } = agent;
    const kept = this.#kept(key, () => ({ dueTick: 0, isOpen: false }));
    const digest = digestOfEnd(reading);
    const hasGrown = kept.isOpen && kept.recorded?.transcript.log.end() !== kept.recorded?.end;
    if (kept.shown?.digest !== digest) kept.shown = { digest, tick };
    else if (tick < kept.dueTick && !hasGrown) return kept.isOpen;
    const mayBeOpen = pathsIn(locationOf(agent)).some((path) =>
      new Transcript(format, path).mayEndInMidTurn(),
    );
    kept.recorded = mayBeOpen ? recordedOf(agent, kept.recorded) : undefined;
    kept.isOpen = kept.recorded !== undefined && isOpenTurn(agent, kept.recorded);
    // No turn begins with nothing on the screen, but its record may come a moment later, or on a busy machine seconds.
    const lastTick = kept.shown.tick + RECORD_LAG_MS;
    if (kept.isOpen || tick - kept.shown.tick < SETTLE_MS) kept.dueTick = tick + REREAD_MS;
    else kept.dueTick = tick < lastTick ? lastTick : Infinity;
    return kept.isOpen;
  }
}
