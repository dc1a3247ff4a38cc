import { isBuiltIn, profileOf, setUserProfiles } from '../agents/profiles.ts';
import { type CompiledFiles, fromStored } from '../agents/stored.ts';
import { systemClock } from '../clock.ts';
import { readCache, writeCache } from '../config/cache.ts';
import { type ProfileFile, readProfileFiles } from '../config/profile-files.ts';
import { messageOf } from '../errors.ts';
import { oneLine } from '../screen/plain.ts';

const RELOAD_MS = 1000;

let files: ProfileFile[] = [];
let faults = new Map<string, string>();
let loading: { tick: number; done: Promise<void> } | undefined;

/** Puts the user's profile files to use. It never fails: `profileFaults` names the bad ones. */
export function loadUserProfiles(): Promise<void> {
  loading = { tick: systemClock.tick(), done: (loading?.done ?? Promise.resolve()).then(load) };
  return loading.done;
}

/** For a process that runs on: loads them again, at most once a second. */
export async function reloadUserProfiles(): Promise<void> {
  if (loading && systemClock.tick() - loading.tick >= RELOAD_MS) await loadUserProfiles();
}

async function load(): Promise<void> {
  const found = readProfileFiles();
  if (JSON.stringify(found) === JSON.stringify(files)) return;
  const texts = found.flatMap(({ kind, text }): [string, string][] =>
    text === undefined ? [] : [[kind, text]],
  );
  const compiled = await compile(texts).catch((error) => ({
    profiles: [],
    faults: Object.fromEntries(texts.map(([kind]) => [kind, messageOf(error)])),
  }));
  files = found;
  faults = new Map(Object.entries(compiled.faults));
  setUserProfiles(compiled.profiles.map(fromStored));
}

/** The parsers load only when a file has changed. */
async function compile(texts: [string, string][]): Promise<CompiledFiles> {
  if (texts.length === 0) return { profiles: [], faults: {} };
  const cached = readCache<CompiledFiles>('profiles', texts);
  if (cached) return cached;
  const compiled = (await import('../agents/format/compile-files.ts')).compileFiles(new Map(texts));
  writeCache('profiles', texts, compiled);
  return compiled;
}

/** The files as last loaded. Each bad one has a `problem`: its path, the cause, and what became of its agent. */
export function userProfileFiles(): (ProfileFile & { problem: string | undefined })[] {
  return files.map((file) => {
    const problem = problemOf(file);
    return { ...file, problem: problem && oneLine(`${file.path}: ${problem}`) };
  });
}

function problemOf({ kind = '', fault = faults.get(kind) }: ProfileFile): string | undefined {
  if (fault)
    return `${fault}. ${isBuiltIn(kind) ? `The built-in ${kind} is used` : 'It is left out'} until that is mended.`;
  const stopped = profileOf(kind)?.limit?.fault;
  return stopped && `${stopped}. Nothing is typed into ${kind} until that is mended.`;
}
