import type { CompiledFiles } from '../agents/format/compile.ts';
import type { Profile, ProfileData } from '../agents/profile.ts';
import { fromStored, isBuiltIn, type KeysByKind, profilesWith } from '../agents/profiles.ts';
import { cached } from '../system/config/cache.ts';
import { type ProfileFile, readProfileFiles } from '../system/config/profile-files.ts';
import { oneLine } from '../system/text.ts';
import { systemClock } from '../system/time.ts';

const RELOAD_MS = 1000;

/** The profiles in use: the built-in ones until `load`, and then the user's too. */
export class Profiles {
  /** Replaced whenever a user's file or keys change. */
  all: readonly Profile[] = profilesWith([], {});
  #own: ProfileData[] = [];
  #keys: KeysByKind = {};
  #files: ProfileFile[] = [];
  #faults: Record<string, string> = {};
  #loading: { tick: number; done: Promise<void> } | undefined;

  get kinds(): string[] {
    return this.all.map(({ kind }) => kind);
  }

  of(kind: string | null | undefined): Profile | undefined {
    return this.all.find((profile) => profile.kind === kind);
  }

  /** Puts the user's files to use. It never fails: `files` names the bad ones. */
  async load(): Promise<this> {
    const before = this.#loading?.done ?? Promise.resolve();
    this.#loading = { tick: systemClock.tick(), done: before.then(() => this.#read()) };
    await this.#loading.done;
    return this;
  }

  /** For a process that runs on: loads them again, at most once a second. */
  async reload(): Promise<void> {
    if (this.#loading && systemClock.tick() - this.#loading.tick >= RELOAD_MS) await this.load();
  }

  useKeys(keys: KeysByKind): void {
    this.#keys = keys;
    this.all = profilesWith(this.#own, keys);
  }

  /** The files as last loaded. Each bad one has a `problem`: its path, the cause, and what became of its agent. */
  files(): (ProfileFile & { problem: string | undefined })[] {
    return this.#files.map((file) => {
      const problem = this.#problemOf(file);
      return { ...file, problem: problem && oneLine(`${file.path}: ${problem}`) };
    });
  }

  async #read(): Promise<void> {
    const found = readProfileFiles();
    if (JSON.stringify(found) === JSON.stringify(this.#files)) return;
    const texts = found.flatMap(({ kind, text }): [string, string][] =>
      text === undefined ? [] : [[kind, text]],
    );
    const { profiles, faults } = await compile(texts);
    [this.#files, this.#faults, this.#own] = [found, faults, profiles.map(fromStored)];
    this.all = profilesWith(this.#own, this.#keys);
  }

  #problemOf({ kind = '', fault: readFault }: ProfileFile): string | undefined {
    const fault = readFault ?? (Object.hasOwn(this.#faults, kind) ? this.#faults[kind] : undefined);
    if (fault)
      return `${fault}. ${isBuiltIn(kind) ? `The built-in ${kind} is used` : 'It is left out'} until that is mended.`;
    const stopped = this.of(kind)?.limit?.fault;
    return stopped && `${stopped}. Nothing is typed into ${kind} until that is mended.`;
  }
}

/** The parsers load only when a file has changed. */
async function compile(texts: [string, string][]): Promise<CompiledFiles> {
  if (texts.length === 0) return { profiles: [], faults: {} };
  return cached('profiles', texts, async () => {
    const { compileFiles } = await import('../agents/format/compile.ts');
    return compileFiles(new Map(texts));
  });
}
