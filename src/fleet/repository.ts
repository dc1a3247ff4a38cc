import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { isSystemError, orElse } from '../system/errors.ts';
import { oneLine } from '../system/text.ts';

const SHORT_ID_CHARS = 7;
const MAX_POINTER_BYTES = 8192;
/** What HEAD names where refs are kept in a reftable, so that older versions of git keep out. */
const REFTABLE_PLACEHOLDER = 'refs/heads/.invalid';

export interface Repository {
  name: string;
  /** The folder that holds this work tree's HEAD. */
  gitDir: string;
}

/** The git repository that holds a folder, found without running git. */
export function repositoryAt(folder: string): Repository | undefined {
  if (!isAbsolute(folder)) return undefined;
  const dotGit = join(folder, '.git');
  // In a worktree or a submodule, `.git` is a file that points to the real folder.
  const pointer = firstLine(dotGit)?.match(/^gitdir: (.+)/)?.[1];
  const gitDir = pointer ? resolve(folder, pointer) : dotGit;
  if (firstLine(join(gitDir, 'HEAD')) === undefined)
    return dirname(folder) === folder ? undefined : repositoryAt(dirname(folder));
  const common = firstLine(join(gitDir, 'commondir'));
  return { name: oneLine(common ? nameOf(resolve(gitDir, common)) : basename(folder)), gitDir };
}

/** Whether a folder is the root of a linked worktree. */
export function isWorktree(folder: string): boolean {
  return isAbsolute(folder) && /^gitdir: .*\/worktrees\/[^/]+$/.test(firstLine(join(folder, '.git')) ?? '');
}

/** The branch that is checked out or being rebased, else the start of the commit's id. */
export function branchOf({ gitDir }: Repository): string | null {
  const head = firstLine(join(gitDir, 'HEAD')) ?? '';
  const ref = /^[\da-f]{40,64}$/.test(head) ? rebasedRef(gitDir) : head.match(/^ref: *(.+)/)?.[1];
  if (ref) return ref === REFTABLE_PLACEHOLDER ? null : oneLine(ref.replace(/^refs\/heads\//, ''));
  return /^[\da-f]+$/.test(head) ? head.slice(0, SHORT_ID_CHARS) : null;
}

function rebasedRef(gitDir: string): string | undefined {
  return ['rebase-merge', 'rebase-apply']
    .map((folder) => firstLine(join(gitDir, folder, 'head-name')))
    .find((ref) => ref?.startsWith('refs/'));
}

/** `shop/.git`, `shop/.bare` and `shop.git` are all `shop`. */
function nameOf(commonDir: string): string {
  const name = basename(commonDir);
  return name === '.git' || name === '.bare' ? basename(dirname(commonDir)) : name.replace(/\.git$/, '');
}

function firstLine(path: string): string | undefined {
  return orElse(undefined, isSystemError, () => {
    const stats = statSync(path, { throwIfNoEntry: false });
    // Reading a named pipe would never end.
    if (!stats?.isFile() || stats.size > MAX_POINTER_BYTES) return undefined;
    return readFileSync(path, 'utf8').split('\n', 1)[0]?.trim();
  });
}
