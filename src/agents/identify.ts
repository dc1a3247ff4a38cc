import { basename } from 'node:path';
import type { ProcessShape, Profile } from './profile.ts';

const INTERPRETER = /^(node(js)?|bun|deno|tsx)[\d.-]*$/;
const TAKES_A_VALUE =
  /^(-r|-C|--(require|import|(experimental-)?loader|conditions|env-file|preload|title|cwd))$/;
const RUNS_NO_SCRIPT = /^(-[epc]|--(eval|print|check|test|run))(=|$)/;
// `/home/Ann Lee/.local/bin/claude` is one word, but `/usr/bin/vim notes/bin/claude` is two. So a path goes on past
// a space only if it has not yet reached a bin folder, and goes on to a folder of installed programs.
const WORD =
  /\/\S*(?<!bin\/[^\s/]+)(?: [^\s/.~-][^\s/]*)+\/(?:\S*\/)?(?:\.?bin|node_modules|versions)\/\S+|\S+/g;

/**
 * The agent that one process is: its program, or the script that an interpreter runs. An array is an exact
 * argv. A string, as `ps` prints it, has lost the difference between a space in a path and one between words.
 */
export function identify(commandLine: string | string[], profiles: readonly Profile[]): Profile | undefined {
  const { path, argv } = programIn(commandLine);
  return path ? profiles.find((profile) => runs(profile.process, path, argv)) : undefined;
}

/** What a process runs. An interpreter with no script has no `path`. */
export function programIn(commandLine: string | string[]): { path?: string; name: string; argv: string[] } {
  const argv = wordsOf(commandLine);
  const [program = '', ...rest] = argv;
  const path = INTERPRETER.test(nameOf(program)) ? scriptOf(rest) : program;
  return { path, name: nameOf(path ?? program), argv };
}

/** The agent whose shared daemon this process is. */
export function daemonOf(commandLine: string | string[], profiles: readonly Profile[]): Profile | undefined {
  const text = [commandLine].flat().join(' ');
  // Claude gives its helpers a first word with a space in it: `claude bg-pty-host`.
  const profile = identify(commandLine, profiles) ?? identify(text, profiles);
  return profile?.process.daemon?.command.test(text) ? profile : undefined;
}

/** Whether this process is readback's CLI itself. A version manager's shim of that name is not. */
export function isReadback(commandLine: string | string[]): boolean {
  const [program = '', ...rest] = wordsOf(commandLine);
  return INTERPRETER.test(nameOf(program)) && nameOf(scriptOf(rest) ?? '') === 'readback';
}

function wordsOf(commandLine: string | string[]): string[] {
  if (typeof commandLine !== 'string') return commandLine;
  // Where desktop apps and version managers on a Mac install agents.
  const words = commandLine.replaceAll('/Application Support/', '/Application\0Support/').match(WORD) ?? [];
  return words.map((word) => word.replaceAll('\0', ' '));
}

function runs(shape: ProcessShape, path: string, argv: string[]): boolean {
  const name = nameOf(path);
  if (shape.names.includes(name) || shape.path?.test(path)) return true;
  return shape.command?.test([name, ...argv.slice(argv.indexOf(path) + 1)].join(' ')) ?? false;
}

/** Nix moves a program to `.NAME-wrapped`, and puts a wrapper in its place. */
function nameOf(path: string): string {
  return basename(path)
    .replace(/^\.+(.+?)(-(un)?wrapped_*)+$/, '$1')
    .replace(/\.(exe|[cm]?js)$/, '');
}

function scriptOf(words: string[]): string | undefined {
  for (const [at, word] of words.entries()) {
    if (RUNS_NO_SCRIPT.test(word)) return undefined;
    const isValue = TAKES_A_VALUE.test(words[at - 1] ?? '');
    if (!word.startsWith('-') && !isValue && word !== 'run') return word;
  }
  return undefined;
}
