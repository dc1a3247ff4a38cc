import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { InputSettings } from '../agents/profile.ts';
import { once } from '../system/memo.ts';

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

/** A paste of nothing but paths is taken for dropped files, and each gains an `@`. */
export function isTakenForFiles(text: string, quirks: Quirks, folder?: Folder): boolean {
  if (!quirks.completesMentions && !quirks.respacesMentions) return false;
  const isPath = (word: string): boolean => (folder ? exists(word, folder) : /^[^@]*[./]\w+$/.test(word));
  return text.trim().split(/\s+/).every(isPath);
}

/**
 * Puts the agent's own escape, a backslash, before each `@` at which it would change the text. Neither agent takes
 * that out again, but unlike an invisible character it shows if the model copies it, and a shell ignores it. An
 * `@path` that exists exactly still attaches its file, unless the agent would then change the words around it.
 */
export function escapeMentions(text: string, quirks: Quirks, folder?: Folder): string {
  // Qwen Code looks for mentions only if one follows white space.
  if (!quirks.completesMentions)
    return quirks.respacesMentions && UNTIDY.test(text) ? text.replace(/(?<=^|\s)@/g, '\\@') : text;
  const isUntidy = UNTIDY.test(text);
  const files = once(() => (folder?.isSettled ? filesIn(folder.path)?.toLowerCase() : undefined));
  return text.replace(MENTION, (mention, word: string) => {
    const path = word.replace(/\\(.)/g, '$1').replace(/[:#]L?\d[\dL:-]*$/, '');
    const isAtRisk = exists(path, folder) ? isUntidy : (files()?.includes(path.toLowerCase()) ?? true);
    return isAtRisk ? mention.replace(/(?<!\\)@/g, '\\@') : mention;
  });
}

function exists(path: string, folder: Folder | undefined): boolean {
  return folder !== undefined && existsSync(resolve(folder.path, path));
}

/** At least the paths that the agent would search. Undefined where they are too many to list. */
function filesIn(cwd: string): string | undefined {
  const list = (program: string, args: string): string | undefined => {
    const { status, stdout } = spawnSync(program, args.split(' '), {
      cwd,
      encoding: 'utf8',
      timeout: LIST_MS,
    });
    return status === 0 ? stdout : undefined;
  };
  // A repository's own config can name a program for git to run as its monitor.
  const listed = list('git', '-c core.fsmonitor= ls-files -z --cached --others --exclude-standard');
  // It lists neither a submodule's files nor a nested repository's.
  if (listed !== undefined && !/\.gitmodules\0|\/\0/.test(listed)) return listed;
  return list('find', '. ( -name node_modules -o -name .git ) -prune -o -print');
}
