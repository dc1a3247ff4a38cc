import { dirname, join, resolve } from 'node:path';
import { isBadJson, isFailure, orElse } from '../system/errors.ts';
import { readText } from '../system/files/text-file.ts';
import { workingFolderOf } from '../system/processes/processes.ts';
import { lettersOf, stripControls } from '../system/text.ts';
import type { Observation } from './observation.ts';
import { logAt } from './transcripts/log.ts';
import { ownTranscripts } from './transcripts/own.ts';

const MAX_BYTES = 2 ** 20;
/** The screen adds words of its own, such as "46 lines hidden", and breaks some in a table. */
const MIN_SHARED_WORDS = 0.7;

/** The whole of the plan that an agent's dialog offers, as Markdown. Null where that is not known. */
export async function offeredPlan(agent: Observation): Promise<string | null> {
  const { dialog } = agent;
  if (!dialog?.offersPlan) return null;
  const path = ownTranscripts(agent).at(-1);
  const plan = path === undefined ? null : await recordedPlan(agent, path);
  if (plan?.trim() && fitsScreen(plan, dialog.subject)) return stripControls(plan).trim();
  return dialog.subjectCut ? null : dialog.subject;
}

async function recordedPlan({ profile, pid }: Observation, transcript: string): Promise<string | null> {
  const { record, file } = profile.dialog.plan ?? {};
  if (file) return fileText(join(dirname(transcript), file));
  if (!record || !profile.transcript) return null;
  for (const line of logAt(profile.transcript, transcript).backwards()) {
    const match = profile.limit ? profile.limit.run(() => record.exec(line)) : record.exec(line);
    if (!match) continue;
    const { text, path } = match.groups ?? {};
    const value = orElse('', isBadJson, (): string => JSON.parse(`"${text ?? path ?? ''}"`));
    return path ? fileText(resolve(workingFolderOf(pid) ?? '/', value)) : value;
  }
  return null;
}

function fileText(path: string): Promise<string | null> {
  return readText(path, MAX_BYTES).catch((error) => {
    if (isFailure(error)) return null;
    throw error;
  });
}

/** Gemini may have written another plan's file since. */
function fitsScreen(plan: string, shown: string): boolean {
  const [letters, words] = [lettersOf(plan), shown.match(/\p{L}{4,}/gu) ?? []];
  return words.filter((word) => letters.includes(lettersOf(word))).length >= words.length * MIN_SHARED_WORDS;
}
