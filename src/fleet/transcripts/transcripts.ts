import {
  type TranscriptFormat,
  type TranscriptLocation,
  UNREADABLE,
} from '../../agents/transcripts/format.ts';
import { memo } from '../../system/memo.ts';
import type { Observation } from '../observation.ts';
import type { Profiles } from '../profiles.ts';
import { isTrackedKey } from '../tracking.ts';
import { EvidenceReader, type Marks, stateOf, type Typed } from './evidence.ts';
import { locationOf, pathsIn } from './locate.ts';
import { type Log, logAt } from './log.ts';
import { ownersIn, ownTranscripts } from './own.ts';
import { Transcript } from './read.ts';
import type { Owner } from './sessions.ts';
import type { TranscriptView } from './tail.ts';

const CODE = /rb-[a-z0-9]{12}/g;
/** Each `/clear` begins a transcript, and a courier runs all day. */
const KEPT_SCANS = 256;

/** What proves a delivery to an agent. */
export interface Witness {
  kind: 'transcript' | 'screen';
  reason: string;
  /** The transcript that is certainly its own. */
  path: string | null;
}

/** The transcripts of a tmux server's agents. */
export class Transcripts {
  readonly #readers = new Map<string, EvidenceReader>();
  /** By the transcript's path: how far it was read, and the read codes in it. */
  readonly #scans = memo<{ log: Log; to: number; codes: Set<string> }>(KEPT_SCANS);
  readonly #profiles: Profiles;

  constructor(profiles: Profiles) {
    this.#profiles = profiles;
  }

  /** Where each transcript that may be the agent's ends now. */
  mark(agent: Observation): Marks {
    const format = agent.profile.transcript;
    if (!format || format.isLate) return {};
    return Object.fromEntries(pathsIn(locationOf(agent)).map((path) => [path, logAt(format, path).end()]));
  }

  /** The records since the first of `typed` was pasted. `agent` is undefined once it has gone. */
  view(
    key: string,
    kind: string | undefined,
    typed: Typed[],
    agent: Observation | undefined,
  ): TranscriptView {
    const format = this.#profiles.of(kind)?.transcript;
    // Cline records a prompt after its turn. The record of an earlier "continue" could then pass for this one's.
    if (!format || format.isLate || typed.length === 0 || isTrackedKey(key))
      return { state: 'none', records: [] };
    const reader = this.#readers.get(key) ?? new EvidenceReader(format);
    this.#readers.set(key, reader);
    return reader.view(typed, agent);
  }

  /** Returns a search for the transcript of the agent's own that holds a read code. */
  readCodes(agent: Observation): (code: string) => string | undefined {
    const format = agent.profile.transcript;
    if (!format) return () => undefined;
    const location = locationOf(agent);
    const scans = pathsIn(location).map((path) => ({ path, codes: this.#codesIn(format, path) }));
    return (code) =>
      scans.find(({ path, codes }) => codes.has(code) && ownTranscripts(agent, location).includes(path))
        ?.path;
  }

  /** Frees what was read for an agent that has no tracked message left. */
  release(key: string): void {
    this.#readers.delete(key);
  }

  /** The codes that `readback read` printed to an agent, from the tool output in its transcript. */
  #codesIn(format: TranscriptFormat, path: string): Set<string> {
    const scan = this.#scans(path, () => {
      const log = logAt(format, path);
      return { log, to: log.tail(), codes: new Set() };
    });
    for (const { line, end } of scan.log.from(scan.to)) {
      scan.to = end;
      // A match is a slice, which would keep its whole line in memory.
      for (const code of line.match(CODE) ?? []) scan.codes.add(Buffer.from(code).toString());
    }
    return scan.codes;
  }
}

export function witnessOf(agent: Observation): Witness {
  const [format, location] = [agent.profile.transcript, locationOf(agent)];
  if (format?.isLate)
    return { kind: 'screen', reason: 'it writes its transcript only after a turn', path: null };
  const owners = ownersIn(location, agent);
  if (!format || stateOf(format, location, () => owners) === 'none')
    return { kind: 'screen', reason: (location.kind === 'none' ? location : UNREADABLE).reason, path: null };
  const written = (owner: Owner): string | undefined =>
    [...owners.keys()].findLast(
      (path) => owners.get(path) === owner && new Transcript(format, path).condition() === 'known',
    );
  const path = written('own') ?? null;
  return {
    kind: 'transcript',
    reason: reasonFor(location, path !== null, written('unsure') !== undefined),
    path,
  };
}

function reasonFor(location: TranscriptLocation, isOwned: boolean, isDoubtful: boolean): string {
  if (isOwned) return location.kind === 'process' ? 'its process names the file' : 'no other agent fits it';
  return isDoubtful
    ? 'another agent may have written it, so the echo must show too'
    : 'its next message should create one; if not, the screen decides';
}
