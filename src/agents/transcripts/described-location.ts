import { createHash } from 'node:crypto';
import { join, resolve } from 'node:path';
import type { Description } from '../format/transcript.ts';
import { folderFrom, NOT_FOUND, type TranscriptLocation, type TranscriptLookup } from './format.ts';
import { parseRecord, stringAt, timeIn, valueAt } from './record.ts';

type Place = Pick<Description, 'folder' | 'files' | 'heldOpen' | 'namedIn' | 'cwd' | 'time'>;

const TERMINAL = /^\/dev\/(pts\/\d+|tty\w+)$/;
const OWN_PATH = /\{(pid|tty)\}/;

/** Nothing but their content shows whose its transcripts are. */
export function isShared({ heldOpen, namedIn, files = '' }: Place): boolean {
  return !heldOpen && !namedIn && !OWN_PATH.test(files);
}

export function locateDescribed(place: Place, agent: TranscriptLookup): TranscriptLocation {
  const { files = '', namedIn, heldOpen } = place;
  const root = rootOf(place, agent);
  if (!root) return NOT_FOUND;

  const pathsOf = (pid: number): string[] => {
    if (!heldOpen) return recent(agent, find(agent, root, files, pid));
    // An open file goes by its real path, so the folder, which may be a link, is left out.
    const name = wildcard(fill(files.replace(/^~?\//, ''), agent, pid));
    return agent.openFiles([pid]).filter((path) => name.test(path));
  };
  if (namedIn) {
    const paths = namingFiles(place, agent).flatMap(({ pid, fields }) =>
      find(agent, root, files, pid, fields),
    );
    return { kind: 'process', paths: [...new Set(paths)] };
  }
  if (!isShared(place)) return { kind: 'process', paths: [...new Set(agent.pids.flatMap(pathsOf))] };

  // With no folder in a path or a record, an agent that works anywhere may have written any of them.
  const cwd = place.cwd || files.includes('{cwd_') ? agent.cwd : '';
  const sessions = pathsOf(0).map((path) => {
    const first = parseRecord(agent.head(path).split('\n')[0] ?? '');
    return { path, cwd: place.cwd ? stringAt(first, place.cwd) : cwd, openedAt: timeIn(first, place.time) };
  });
  return { kind: 'shared', root, cwd, sessions, opensLate: true };
}

/** What the agent's own `named_in` files hold. */
export function namingFiles(place: Place, agent: TranscriptLookup): { pid: number; fields: unknown }[] {
  const [root, { namedIn }] = [rootOf(place, agent), place];
  if (!root || !namedIn) return [];
  const written = (pid: number): string[] => recent(agent, find(agent, root, namedIn, pid));
  const fieldsIn = (path: string): unknown => agent.readJson(path) ?? linesIn(agent.head(path));
  if (OWN_PATH.test(namedIn))
    return agent.pids.flatMap((pid) => written(pid).map((path) => ({ pid, fields: fieldsIn(path) })));
  // A wildcard also fits other agents' files and large transcripts, which are not worth parsing.
  return written(0)
    .filter((path) => agent.pids.some((pid) => agent.head(path).includes(String(pid))))
    .map(fieldsIn)
    .map((fields) => ({ pid: Number(valueAt(fields, 'pid')), fields }))
    .filter(({ pid }) => agent.pids.includes(pid));
}

function rootOf({ folder }: Place, agent: TranscriptLookup): string | undefined {
  return folder.map((each) => folderNamed(agent, each)).find((path) => path && agent.exists(path));
}

function find(
  agent: TranscriptLookup,
  root: string,
  template: string,
  pid: number,
  fields?: unknown,
): string[] {
  const path = fill(template, agent, pid, fields);
  if (!path) return [];
  return expand(agent, path.startsWith('~/') ? join(agent.home, path.slice(1)) : resolve(root, path));
}

/** A dead agent leaves its files behind, and its pid and terminal are used again. */
function recent(agent: TranscriptLookup, paths: string[]): string[] {
  return paths.filter((path) => agent.writtenAt(path) >= agent.startedAt);
}

/** Undefined where it starts with a variable that is not set. */
function folderNamed(agent: TranscriptLookup, folder: string): string | undefined {
  const [, name, rest = ''] = /^\$(\w+)(.*)$/.exec(folder) ?? [];
  return folderFrom(agent, name ? agent.env[name] && agent.env[name] + rest : folder);
}

function linesIn(text: string): Record<string, string> {
  return Object.fromEntries(text.split(/\r?\n/).map((line, at) => [`line${at + 1}`, line]));
}

/** A placeholder with no value gives an empty path. */
function fill(template: string, agent: TranscriptLookup, pid: number, fields?: unknown): string {
  const valueFor = (name: string): unknown => {
    if (name === 'pid') return pid;
    if (name === 'tty') return terminalOf(agent);
    if (name === 'cwd_slug') return agent.cwd.replace(/[^a-zA-Z\d]/g, '-');
    if (name === 'cwd_sha256') return createHash('sha256').update(agent.cwd).digest('hex');
    return valueAt(fields, name);
  };
  let isWhole = true;
  const path = template.replace(/\{([^}:]*)(?::(\d+))?\}/g, (_, name: string, length: string | undefined) => {
    const value = String(valueFor(name) ?? '').slice(0, Number(length ?? Infinity));
    isWhole &&= value !== '';
    return value;
  });
  return isWhole ? path : '';
}

/** `pts-3` for `/dev/pts/3`. */
function terminalOf(agent: TranscriptLookup): string | undefined {
  const device = agent.openFiles(agent.pids).find((path) => TERMINAL.test(path));
  return device?.replace(TERMINAL, '$1').replace('/', '-');
}

/** Matches the last parts of a path. */
function wildcard(path: string): RegExp {
  return new RegExp(`(^|/)${path.replace(/[\\^$.+?()[\]{}|]/g, '\\$&').replace(/\*+/g, '[^/]*')}$`);
}

/** The paths that fit an absolute one with wildcards. Its other parts need not exist. */
function expand(agent: TranscriptLookup, pattern: string): string[] {
  let paths = ['/'];
  for (const part of pattern.split('/')) {
    const name = part.includes('*') ? wildcard(part) : undefined;
    const namesIn = (folder: string) =>
      name ? agent.list(folder).filter((each) => name.test(each)) : [part];
    paths = paths.flatMap((folder) => namesIn(folder).map((each) => join(folder, each)));
  }
  return paths;
}
