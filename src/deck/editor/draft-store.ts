import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Agent } from '../../fleet/agent.ts';
import { isBadJson, isSystemError, orElse } from '../../system/errors.ts';
import { writeAtomically } from '../../system/files/write.ts';
import { isRunning } from '../../system/processes/processes.ts';
import { parseSettings, type SendSettings } from './send-settings.ts';

const MAX_SENT = 100;
const MAX_SENT_CHARACTERS = 2_000_000;

export interface Unsent {
  text: string;
  /** Whom it was written for. */
  to: Pick<Agent, 'key' | 'name'>[];
  settings: SendSettings;
}

function parseUnsent(json: string): Unsent | null {
  const { text, to, settings } = JSON.parse(json) ?? {};
  if (!text || typeof text !== 'string') return null;
  const listed = Array.isArray(to) ? to : [];
  return {
    text,
    to: listed.filter((each) => typeof each?.key === 'string' && typeof each.name === 'string'),
    settings: parseSettings(settings),
  };
}

/** The composer's unsent text and history. Each deck has its own unsent file, so two open decks lose nothing. */
export class DraftStore {
  readonly #folder: string;
  readonly #unsentPath: string;

  constructor(home: string) {
    this.#folder = join(home, 'composer');
    this.#unsentPath = join(this.#folder, `unsent-${process.pid}.json`);
  }

  /** Takes over the unsent text of a deck that has ended. The rename lets only one deck have it. */
  claimUnsent(): Unsent | null {
    for (const name of orElse([], isSystemError, () => readdirSync(this.#folder))) {
      const owner = Number(/^unsent-(\d+)\.json$/.exec(name)?.[1]);
      if (!owner || (owner !== process.pid && isRunning(owner))) continue;
      const unsent = orElse(null, [isSystemError, isBadJson], () => {
        renameSync(join(this.#folder, name), this.#unsentPath);
        return parseUnsent(readFileSync(this.#unsentPath, 'utf8'));
      });
      if (unsent) return unsent;
    }
    return null;
  }

  saveUnsent(unsent: Unsent): void {
    if (unsent.text) this.#write(this.#unsentPath, JSON.stringify(unsent));
    else rmSync(this.#unsentPath, { force: true });
  }

  /** Oldest first. */
  sent(): string[] {
    const stored: unknown = orElse([], [isSystemError, isBadJson], () =>
      JSON.parse(readFileSync(join(this.#folder, 'sent.json'), 'utf8')),
    );
    return Array.isArray(stored) ? stored.filter((text) => typeof text === 'string') : [];
  }

  saveSent(text: string): void {
    const sent = [...this.sent().filter((earlier) => earlier !== text), text].slice(-MAX_SENT);
    while (sent.length > 1 && sent.join('').length > MAX_SENT_CHARACTERS) sent.shift();
    this.#write(join(this.#folder, 'sent.json'), JSON.stringify(sent));
  }

  /** Atomic, so that a crash in mid-write leaves the earlier text. */
  #write(path: string, content: string): void {
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    writeAtomically(path, content);
  }
}
