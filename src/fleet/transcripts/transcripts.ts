import { type TranscriptLocation, UNREADABLE } from '../../agents/transcripts/format.ts';
import type { Observation } from '../observation.ts';
import type { Profiles } from '../profiles.ts';
import { isTrackedKey } from '../tracking.ts';
import { EvidenceReader, type Marks, stateOf, type Typed } from './evidence.ts';
import { locationOf, pathsIn } from './locate.ts';
import { logAt } from './log.ts';
import { ownersIn, ownTranscripts } from './own.ts';
import { Transcript } from './read.ts';
import { type ReadOutput, ReadOutputs } from './read-output.ts';
import type { Owner } from './sessions.ts';
import type { TranscriptView } from './tail.ts';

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
  readonly #outputs = new ReadOutputs();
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
    const known = this.#readers.get(key);
    // Its profile may have been edited.
    const reader = known?.format === format ? known : new EvidenceReader(format);
    this.#readers.set(key, reader);
    return reader.view(typed, agent);
  }

  /** Returns a search for the transcript of the agent's own that holds the output of a read. Null if it has none. */
  reads(agent: Observation): ((output: ReadOutput) => string | undefined) | null {
    const format = agent.profile.transcript;
    if (!format || witnessOf(agent).path === null) return null;
    const paths = ownTranscripts(agent, locationOf(agent));
    const finders = paths.map((path) => this.#outputs.finderIn(format, path));
    return (output) => paths.find((_, index) => finders[index]?.(output));
  }

  /** Frees what was read for an agent that has no tracked message left. */
  release(key: string): void {
    this.#readers.delete(key);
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
