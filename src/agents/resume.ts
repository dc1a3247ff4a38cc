import { shellQuote } from '../system/text.ts';
import { identify } from './identify.ts';
import type { Profile } from './profile.ts';

// The command that brings an agent back. A command is a line for a shell, and each word keeps its own quotes.

const WORD = /(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|\$\([^)]*\)|`[^`]*`|>&|[^\s;&|])+|[;&|\n]+/gs;
/** Where an agent's own arguments end. */
const OPERATOR = /^([;&|\n]|\d*[<>])/;

/** The agent that a command runs, unless a script hides it. */
export function profileOfCommand(command: string, profiles: readonly Profile[]): Profile | undefined {
  const words = command.match(WORD) ?? [];
  return words.map((word) => identify([unquoted(word)], profiles)).find(Boolean);
}

/** `text` is a transcript's path, and on the next line its start. */
export function sessionIdIn({ resume }: Profile, text: string): string | undefined {
  const id = resume?.id.exec(text)?.[1];
  // Whatever a file holds, it must not pass for a flag.
  return id && /^\w[\w.-]*$/.test(id) ? id : undefined;
}

/**
 * The command without its first prompt. With an id it resumes that session, and with null it opens a new one. With
 * neither, the session was never seen, and any that the command itself chose stands.
 */
export function restartCommand(
  command: string,
  profile: Profile,
  sessionId: string | null | undefined,
  isFolder: (path: string) => boolean = () => false,
): string {
  const { resume } = profile;
  if (!resume) return command;
  const words = command.match(WORD) ?? [];
  const start = firstArgument(words, profile);
  const operator = words.findIndex((word, at) => at >= start && OPERATOR.test(word));
  const end = operator < 0 ? words.length : operator;
  const kept = grouped(words.slice(start, end), resume).filter(([first = '']) => {
    const [name = ''] = unquoted(first).split('=');
    // A launcher of the agent's name may take the folder to work in.
    if (!name.startsWith('-')) return resume.keepsOperands || (name.startsWith('/') && isFolder(name));
    if (resume.sessionFlags?.test(name)) return sessionId === undefined;
    return !resume.firstRunFlags?.test(name);
  });
  const added = sessionId ? resume.args.map((word) => shellQuote(word.replace('{id}', sessionId))) : [];
  return [...words.slice(0, start), ...kept.flat(), ...added, ...words.slice(end)].join(' ');
}

/** In `bash run.sh --yolo` nothing names the agent, so its arguments start at the first long flag or phrase. */
function firstArgument(words: string[], profile: Profile): number {
  const isProgram = (word: string, at: number): boolean =>
    words[at - 1] !== 'cd' && !/^\w+=/.test(word) && identify([unquoted(word)], [profile]) !== undefined;
  const program = words.findIndex(isProgram);
  if (program >= 0) return program + 1;
  const isArgument = (word: string, at: number): boolean =>
    at > 0 && (word.startsWith('--') || (/^['"][^/].* /s.test(word) && !words[at - 1]?.startsWith('-')));
  const first = words.findIndex(isArgument);
  return first < 0 ? words.length : first;
}

/** Each flag with its values, and each other word alone. What follows `--` is a prompt, and is left out. */
function grouped(words: string[], { switches, lists }: NonNullable<Profile['resume']>): string[][] {
  const groups: string[][] = [];
  for (const word of words) {
    if (word === '--') break;
    const last = groups.at(-1) ?? [];
    const flag = unquoted(last[0] ?? '');
    const takesOne = last.length === 1 && /^(--[^=]+|-\w)$/.test(flag) && !switches?.test(flag);
    if (!/^--?\w/.test(unquoted(word)) && (takesOne || lists?.test(flag))) last.push(word);
    else groups.push([word]);
  }
  return groups;
}

function unquoted(word: string): string {
  return word.replace(/['"]/g, '');
}
