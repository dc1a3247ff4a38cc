import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { builtInTexts } from '../agents/built-in-files.ts';
import { classify, classifyAs } from '../agents/classify.ts';
import { type ProfileWarning, warningsOf } from '../agents/format/warnings.ts';
import {
  type LabelledFrame,
  MAX_FRAME_BYTES,
  missesOf,
  parseFrame,
  parseLabelled,
} from '../agents/frame-file.ts';
import type { Profile } from '../agents/profile.ts';
import { Profiles } from '../fleet/profiles.ts';
import { type Explained, explainFrame, profileNamed, refuseBadFile } from '../machines/local/explain.ts';
import { profilesFolder, readProfileFiles } from '../system/config/profile-files.ts';
import { type Failure, isFailure, keepFailure, messageOf, Refusal } from '../system/errors.ts';
import { readText } from '../system/files/text-file.ts';

// Profiles and saved frames. None of this needs tmux or the ledger.

export interface FrameCheck {
  file: string;
  result: 'passed' | 'failed' | 'unlabelled';
  /** Why it failed. */
  misses: string[];
}

/** The file of a kind, to start another from. A built-in kind gives its own, whatever mends it. */
export function showProfile(kind: string): string {
  const texts = new Map([...ownTexts(), ...builtInTexts()]);
  const text = texts.get(kind);
  if (text !== undefined) return text;
  throw new Refusal(
    'no-such-kind',
    `There is no profile "${kind}". The kinds are ${[...texts.keys()].sort().join(', ')}, and yours go in ${profilesFolder()}.`,
  );
}

function ownTexts(): Map<string, string> {
  return new Map(readProfileFiles().flatMap(({ kind, text }) => (text ? [[kind, text] as const] : [])));
}

/** The keys of a profile that do nothing, or are unsafe. */
export async function checkKeys(kind: string): Promise<ProfileWarning[]> {
  const profiles = await new Profiles().load();
  refuseBadFile(profiles, kind);
  profileNamed(profiles, kind);
  const { compileProfile } = await import('../agents/format/compile.ts');
  const own = ownTexts();
  // A broken mend of the kind that it extends is not in use.
  for (const file of profiles.files()) if (file.problem) own.delete(file.kind ?? '');
  return warningsOf(compileProfile(kind, builtInTexts(), own));
}

/** Which rule gives a saved frame its state. `as` reads it as that kind. */
export async function explainSaved(file: string, as?: string): Promise<Explained> {
  const frame = parseFrame(await readText(file, MAX_FRAME_BYTES));
  return explainFrame(await new Profiles().load(), frame, as);
}

/** Reads each frame under a folder with a profile, and compares that with its label. */
export async function checkProfile(kind: string, folder: string): Promise<FrameCheck[]> {
  const profiles = await new Profiles().load();
  refuseBadFile(profiles, kind);
  const profile = profileNamed(profiles, kind);
  const frames = new Map<string, LabelledFrame | Failure>();
  for (const file of framesUnder(folder))
    frames.set(file, await readText(file, MAX_FRAME_BYTES).then(parseLabelled).catch(keepFailure));
  const agentOf = (read: LabelledFrame | Failure): string | null => (isFailure(read) ? null : read.agent);
  // A folder may hold several kinds. One with none of this kind may hold those of the kind that it extends.
  const hasOwn = [...frames.values()].some((read) => agentOf(read) === kind);
  const checks = [...frames]
    .filter(([, read]) => !hasOwn || (agentOf(read) ?? kind) === kind)
    .map(([file, read]) => ({ file, ...check(profiles, profile, read) }));
  // A pattern may have been stopped on one of the frames.
  refuseBadFile(profiles, kind);
  return checks;
}

function check(
  profiles: Profiles,
  profile: Profile,
  read: LabelledFrame | Failure,
): Omit<FrameCheck, 'file'> {
  if (isFailure(read)) return { result: 'failed', misses: [read.message] };
  const { frame, label } = read;
  if (!label) return { result: 'unlabelled', misses: [] };
  // An exit is told by the processes, whatever is left on the screen.
  const misses = missesOf(
    label.state === 'exited' ? classify(frame, profiles.all) : classifyAs(profile, frame),
    label,
  );
  return { result: misses.length > 0 ? 'failed' : 'passed', misses };
}

function framesUnder(folder: string): string[] {
  try {
    const files = readdirSync(folder, { recursive: true, encoding: 'utf8' });
    return files.flatMap((file) => (file.endsWith('.json') ? join(folder, file) : [])).sort();
  } catch (error) {
    throw new Refusal('bad-file', `Cannot read the folder ${folder} (${messageOf(error)}). Check the path.`);
  }
}
