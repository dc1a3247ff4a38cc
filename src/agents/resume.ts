import { shellQuote } from '../system/text.ts';
import { identify } from './identify.ts';
import type { Profile } from './profile.ts';

// The command that brings an agent back. A command is a line for a shell, and each word keeps its own quotes.

const WORD = /(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|\$\([^)]*\)|`[^`]*`|>&|[^\s;&|])+|[;&|\n]+/gs;
/** Where one command of a line ends. */
const SEPARATOR = /^[;&|\n]/;
const REDIRECTION = /^\d*[<>]/;
const FLAG = /^--?\w\S*?(=|$)/;
/** Several words, or what the shell may turn into several. */
const PHRASE = /\s|^"?[$`]/;
/** A command that only prepares for the next. */
const PREPARES = /^(cd|source|\.|export)$/;
/** What may stand before the script or program that a command runs. */
const RUNNER = /(^|\/)((ba|da|z|fi)?sh|env|exec|nice|node|python3?|npx|bunx)$|^-(-yes|[ely])$/;

type Resume = NonNullable<Profile['resume']>;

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
 * neither, the session was never seen, and any that the command itself chose stands. Undefined where the command may
 * give a prompt that cannot be taken out.
 */
export function restartCommand(
  command: string,
  profile: Profile,
  sessionId: string | null | undefined,
  isFolder: (path: string) => boolean = () => false,
): string | undefined {
  const { resume } = profile;
  const words: string[] = command.match(WORD) ?? [];
  const start = firstArgument(words, profile);
  // In `cat brief.md | claude`, the prompt comes through the pipe.
  if (!start || words.slice(0, start).includes('|')) return undefined;
  if (!resume) return words.slice(start).some((word) => PHRASE.test(word)) ? undefined : command;
  const separator = words.findIndex((word, at) => at >= start && SEPARATOR.test(word));
  const end = separator < 0 ? words.length : separator;
  const [kept, last]: [string[], string[]] = [[], []];
  for (const group of grouped(words.slice(start, end), resume)) {
    const [first = '', value] = group;
    const [name = ''] = unquoted(first).split('=');
    if (REDIRECTION.test(first)) last.push(...(/^0?</.test(first) ? [] : group));
    // A launcher of the agent's name may take the folder to work in.
    else if (!FLAG.test(unquoted(first)))
      kept.push(...(resume.keepsOperands || (name.startsWith('/') && isFolder(name)) ? group : []));
    else if (resume.sessionFlags?.test(name)) kept.push(...(sessionId === undefined ? group : []));
    else if (resume.firstRunFlags?.test(name)) continue;
    else if (!value || resume.keepsOperands || resume.options?.test(name) || resume.lists?.test(name))
      kept.push(...group);
    // The profile does not know this flag. If it does take a value, it must not take the word that resumes.
    else if (PHRASE.test(value)) last.push(first);
    // Joined to its flag, a word is a value or an error, and never a prompt.
    else kept.push(`${first}=${value.replace(/^~(?=\/|$)/, '"$$HOME"')}`);
  }
  const added = sessionId ? resume.args.map((word) => shellQuote(word.replace('{id}', sessionId))) : [];
  return [...words.slice(0, start), ...kept, ...added, ...last, ...words.slice(end)].join(' ');
}

/** In `bash run.sh --yolo` nothing names the agent, so its arguments are the script's. 0 where that cannot be told. */
function firstArgument(words: string[], profile: Profile): number {
  const isVariable = (word: string): boolean => /^\w+=/.test(word);
  const isProgram = (word: string, at: number): boolean =>
    words[at - 1] !== 'cd' && !isVariable(word) && identify([unquoted(word)], [profile]) !== undefined;
  const program = words.findIndex(isProgram);
  if (program >= 0) return program + 1;
  const [head, ...more] = words.flatMap((word, at) =>
    (at === 0 || SEPARATOR.test(words[at - 1] ?? '')) && !PREPARES.test(word) ? at : [],
  );
  if (head === undefined || more.length > 0) return 0;
  const script = words.findIndex((word, at) => at >= head && !isVariable(word) && !RUNNER.test(word));
  // In `sh -c "claude 'fix it'"`, the prompt is inside a word.
  return words[script]?.startsWith('-') ? 0 : script + 1;
}

/** Each flag or redirection with what may be its values, and each other word alone. What follows `--` is a prompt. */
function grouped(words: string[], { switches, lists }: Resume): string[][] {
  const groups: string[][] = [];
  for (const word of words) {
    if (word === '--') break;
    const last = groups.at(-1) ?? [];
    const flag = unquoted(last[0] ?? '');
    const takesOne = last.length === 1 && /^(--?\w[^\s=]*|\d*[<>]+)$/.test(flag) && !switches?.test(flag);
    const isValue = !FLAG.test(unquoted(word)) && !REDIRECTION.test(word);
    if (isValue && (takesOne || lists?.test(flag))) last.push(word);
    else groups.push([word]);
  }
  return groups;
}

function unquoted(word: string): string {
  return word.replace(/['"]/g, '');
}
