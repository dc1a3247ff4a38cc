import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { InputSettings } from '../agents/profile.ts';
import { once } from '../system/memo.ts';

/** Draws nothing, survives trimming, and is in no file's name. */
const WORD_JOINER = '\u2060';
/** An `@` and what Gemini CLI takes for a path after it, also in `bob@example.com`. */
const MENTION = /(?<!\\)@((?:\\.|[^\s,;!?()[\]{}."'`]|\.(?!$|\s))+)/g;
/** An agent takes a text apart at each `@`, and puts it together with one space before each and no backslash. */
const UNTIDY = /[^ \\]@|@\S*(\\|\s\s+@)/;
const LIST_MS = 1000;

/** The recipient's folder, where it is known. `isSettled`: it gets the text now, so its files stay as they are. */
export interface Folder {
  path: string;
  isSettled: boolean;
}

type Quirks = Partial<Pick<InputSettings, 'completesMentions' | 'respacesMentions'>>;

/**
 * Adds an invisible character wherever the agent would change the text at an `@`. An `@path` that exists exactly
 * still attaches its file, unless the agent would then change the words around it.
 */
export function sealMentions(
  text: string,
  { completesMentions, respacesMentions }: Quirks,
  folder?: Folder,
): string {
  if (!completesMentions && !respacesMentions) return text;
  const exists = (path: string): boolean => folder !== undefined && existsSync(resolve(folder.path, path));
  // A paste of nothing but paths is taken for dropped files, and each gains an `@`.
  const isPath = (word: string): boolean => (folder ? exists(word) : /^[^@]*[./]\w+$/.test(word));
  if (text.trim().split(/\s+/).every(isPath)) return text.trimEnd() + WORD_JOINER;

  const isUntidy = UNTIDY.test(text);
  // Qwen Code looks for mentions only if one follows white space.
  if (!completesMentions) return isUntidy ? text.replace(/(?<=^|\s)@/g, `${WORD_JOINER}@`) : text;
  const files = once(() => (folder?.isSettled ? filesIn(folder.path) : undefined));
  return text.replace(MENTION, (mention, word: string) => {
    const path = word.replace(/\\(.)/g, '$1').replace(/[:#]L?\d[\dL:-]*$/, '');
    const isAtRisk = exists(path) ? isUntidy : (files()?.includes(path.toLowerCase()) ?? true);
    return isAtRisk ? mention + WORD_JOINER : mention;
  });
}

/** The paths that the agent would search, in lower case. Undefined where git cannot list them all. */
function filesIn(cwd: string): string | undefined {
  // A repository's own config can name a program for git to run as its monitor.
  const args = ['-c', 'core.fsmonitor=', 'ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  const { status, stdout } = spawnSync('git', args, { cwd, encoding: 'utf8', timeout: LIST_MS });
  // It lists neither a submodule's files nor a nested repository's.
  return status === 0 && !/\.gitmodules\0|\/\0/.test(stdout) ? stdout.toLowerCase() : undefined;
}
