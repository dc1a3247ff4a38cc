import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Failure } from '../../system/errors.ts';
import { stripControls } from '../../system/text.ts';

export interface Worktree {
  /** The place in the worktree that matches the folder from which it was asked for. */
  folder: string;
  /** The arguments with which git makes it. Null where it is there already. */
  gitArgs: string[] | null;
}

/** The worktree that has this branch, or else a new one beside the repository. It changes nothing. */
export async function worktreeFor(cwd: string, branch: string): Promise<Worktree> {
  await git(cwd, ['check-ref-format', '--branch', branch]);
  const inside = await git(cwd, ['rev-parse', '--show-prefix']);
  const [main = '', ...linked] = (await git(cwd, ['worktree', 'list', '--porcelain'])).split('\n\n');
  const rootOf = (entry: string): string => /^worktree (.*)/.exec(entry)?.[1] ?? '';
  const found = linked.find((entry) => entry.split('\n').includes(`branch refs/heads/${branch}`));
  if (found && existsSync(rootOf(found))) return { folder: join(rootOf(found), inside, '.'), gitArgs: null };

  const root = join(`${rootOf(main)}.worktrees`, branch);
  const refs = (await git(cwd, ['for-each-ref', '--format=%(refname)', 'refs/heads', 'refs/remotes'])).split(
    '\n',
  );
  const isKnown = refs.some((ref) => ref.replace(/^refs\/(heads|remotes\/[^/]+)\//, '') === branch);
  const gitArgs = ['worktree', 'add', '--quiet', ...(isKnown ? [root, branch] : ['-b', branch, root])];
  return { folder: join(root, inside, '.'), gitArgs };
}

export async function git(cwd: string, args: string[]): Promise<string> {
  const { execa } = await import('execa');
  const result = await execa('git', args, { cwd, stdin: 'ignore', reject: false });
  if (!result.failed) return result.stdout;
  const words = stripControls(result.stderr || (result.shortMessage ?? ''));
  throw new Failure('no-worktree', `Nothing was started, since git could not give a worktree: ${words}`);
}
