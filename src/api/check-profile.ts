import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { classify, classifyAs } from '../agents/classify.ts';
import { MAX_FRAME_BYTES } from '../agents/frame-file.ts';
import { type LabelledFrame, missesOf, parseLabelled } from '../agents/label.ts';
import type { Profile } from '../agents/profile.ts';
import { Profiles } from '../fleet/profiles.ts';
import { Failure, keepFailure, messageOf, Refusal } from '../system/errors.ts';
import { readText } from '../system/files/read-text.ts';
import { profileNamed, refuseBadFile } from './shared/kinds.ts';

export interface FrameCheck {
  file: string;
  result: 'passed' | 'failed' | 'unlabelled';
  /** Why it failed. */
  misses: string[];
}

/** Reads each frame under a folder with a profile, and compares that with its label. */
export async function checkProfile(kind: string, folder: string): Promise<FrameCheck[]> {
  const profiles = await new Profiles().load();
  refuseBadFile(profiles, kind);
  const profile = profileNamed(profiles, kind);
  const frames = new Map<string, LabelledFrame | Failure>();
  for (const file of framesUnder(folder))
    frames.set(file, await readText(file, MAX_FRAME_BYTES).then(parseLabelled).catch(keepFailure));
  const agentOf = (read: LabelledFrame | Failure): string | null =>
    read instanceof Failure ? null : read.agent;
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
  if (read instanceof Failure) return { result: 'failed', misses: [read.message] };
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
