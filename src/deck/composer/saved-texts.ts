import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Agent } from '../../fleet/agent.ts';
import { isBadJson, isSystemError, orElse } from '../../system/errors.ts';
import { writeAtomically } from '../../system/files/text-file.ts';
import { isRunning } from '../../system/processes/processes.ts';
import { parseSettings, type SendSettings } from './send-settings.ts';

const MAX_SENT = 100;
const MAX_SENT_CHARACTERS = 2_000_000;

interface Unsent {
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

const folderIn = (home: string): string => join(home, 'composer');
const sentPath = (home: string): string => join(folderIn(home), 'sent.json');
/** Each deck has its own, so two open decks lose nothing. */
const unsentPath = (home: string): string => join(folderIn(home), `unsent-${process.pid}.json`);

/** Atomic, so that a crash in mid-write leaves the earlier text. */
function write(path: string, content: unknown): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeAtomically(path, JSON.stringify(content));
}

/** Takes over the unsent text of a deck that has ended. The rename lets only one deck have it. */
export function claimUnsent(home: string): Unsent | null {
  for (const name of orElse([], isSystemError, () => readdirSync(folderIn(home)))) {
    const owner = Number(/^unsent-(\d+)\.json$/.exec(name)?.[1]);
    if (!owner || (owner !== process.pid && isRunning(owner))) continue;
    const unsent = orElse(null, [isSystemError, isBadJson], () => {
      renameSync(join(folderIn(home), name), unsentPath(home));
      return parseUnsent(readFileSync(unsentPath(home), 'utf8'));
    });
    if (unsent) return unsent;
  }
  return null;
}

export function saveUnsent(home: string, unsent: Unsent): void {
  if (unsent.text) write(unsentPath(home), unsent);
  else rmSync(unsentPath(home), { force: true });
}

/** Oldest first. */
export function loadSent(home: string): string[] {
  const stored = orElse([], [isSystemError, isBadJson], () =>
    JSON.parse(readFileSync(sentPath(home), 'utf8')),
  );
  return Array.isArray(stored) ? stored.filter((text) => typeof text === 'string') : [];
}

export function saveSent(home: string, text: string): void {
  const sent = [...loadSent(home).filter((earlier) => earlier !== text), text].slice(-MAX_SENT);
  while (sent.length > 1 && sent.join('').length > MAX_SENT_CHARACTERS) sent.shift();
  write(sentPath(home), sent);
}
