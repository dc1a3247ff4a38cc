import type { KnownAgent } from '../ledger/known-agents.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { isFailure, orElse } from '../system/errors.ts';
import { SURVEY_STEP_MS, type Times } from './age.ts';
import type { AgentList } from './agent-list.ts';
import type { TypedInto } from './turn-notes.ts';

/** What the ledger remembers of one tmux server's agents, from one look or process to the next. */
export class RememberedAgents {
  readonly #ledger: Ledger;
  readonly #socket: string;
  #surveyedAt = 0;

  constructor(ledger: Ledger, socket: string) {
    this.#ledger = ledger;
    this.#socket = socket;
  }

  readonly typedInto: TypedInto = (key) => this.#ledger.messages.lastTypedText(key);

  all(): KnownAgent[] {
    return this.#ledger.knownAgents.on(this.#socket);
  }

  times(): Times {
    const now = Date.now();
    if (Math.abs(now - this.#surveyedAt) >= SURVEY_STEP_MS)
      this.#surveyedAt = this.#ledger.knownAgents.surveyedAt(this.#socket);
    return { now, surveyedAt: this.#surveyedAt };
  }

  noteSurvey({ now, surveyedAt }: Times): void {
    const { db, knownAgents } = this.#ledger;
    if (db.readOnly || Math.abs(now - surveyedAt) < SURVEY_STEP_MS) return;
    db.unsynced(() => knownAgents.noteSurvey(this.#socket, now));
    this.#surveyedAt = now;
  }

  save({ changed, forgotten }: AgentList): void {
    const { db, knownAgents } = this.#ledger;
    if (db.readOnly || changed.length + forgotten.length === 0) return;
    // A power cut would end these agents too, so nothing is gained by waiting for the disk.
    db.unsynced(() => {
      for (const entry of changed) knownAgents.put(entry);
      for (const key of forgotten) knownAgents.remove(key);
    });
  }

  markRead(key: string, upTo: number): void {
    const { db, knownAgents } = this.#ledger;
    // A full disk must not keep an answer from whoever asked for it.
    if (!db.readOnly) orElse(undefined, isFailure, () => db.unsynced(() => knownAgents.markRead(key, upTo)));
  }
}
