import type { Profile } from '../../agents/profile.ts';
import { restartCommand, sessionIdIn } from '../../agents/resume.ts';
import type { StartedAgent } from '../../ledger/started.ts';
import { writtenAt } from '../../system/files/lines.ts';
import { shellQuote } from '../../system/text.ts';
import type { Observation } from '../observation.ts';
import { isWorktree } from '../repository.ts';
import { headOf, locationOf } from '../transcripts/locate.ts';
import { ownTranscripts } from '../transcripts/own.ts';
import { Transcript } from '../transcripts/read.ts';

// Which conversation a started agent is in. That is noted while it runs, since a dead process names no file.

/** What a look adds to the record of a started agent. */
export function notesOn(started: StartedAgent, agent: Observation): Partial<StartedAgent> {
  const { key, profile, pane } = agent;
  const notes = { agent: key, kind: profile.kind, movedTo: isWorktree(pane.cwd) ? pane.cwd : null };
  const [sessionPath] = ownTranscripts(agent).sort((a, b) => writtenAt(b) - writtenAt(a));
  const sessionId = sessionPath && sessionIdAt(profile, sessionPath);
  if (!sessionId) return notes;
  const wasUsed = started.sessionAgent !== null;
  if ((wasUsed && sessionId === started.sessionId) || isUsed(profile, sessionPath))
    return { ...notes, sessionId, sessionPath, sessionAgent: key };
  // An empty session in the same process comes of `/new`. In another, it comes of a resume that failed.
  if (wasUsed && started.sessionAgent !== key) return notes;
  return { ...notes, sessionId, sessionPath, sessionAgent: null };
}

/** Null where nothing was said in it: agents refuse to resume such a session. */
export function sessionToResume(started: StartedAgent, profile: Profile): string | null {
  const { sessionId, sessionPath, sessionAgent } = started;
  return profile.resume && sessionPath && (sessionAgent || isUsed(profile, sessionPath)) ? sessionId : null;
}

/** Whether its process names its sessions, and this is not among them. */
export function isInOtherSession(agent: Observation, sessionId: string): boolean {
  const location = locationOf(agent);
  const ids =
    location.kind === 'process' ? location.paths.map((path) => sessionIdAt(agent.profile, path)) : [];
  return ids.some(Boolean) && !ids.includes(sessionId);
}

/** The line that resumes the session of a transcript, for an agent whose own command is not known. */
export function resumeLine(profile: Profile, path: string, cwd: string): string | null {
  const [id, program] = [sessionIdAt(profile, path), profile.process.names[0]];
  const command = id && program && restartCommand(program, profile, id);
  return command ? `cd ${shellQuote(cwd)} && ${command}` : null;
}

function sessionIdAt(profile: Profile, path: string): string | undefined {
  return sessionIdIn(profile, `${path}\n${headOf(path)}`);
}

function isUsed({ transcript }: Profile, path: string): boolean {
  return transcript !== undefined && new Transcript(transcript, path).lastSaid(1).length > 0;
}
