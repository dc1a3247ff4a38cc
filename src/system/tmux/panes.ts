import type { PaneFacts } from '../ansi/frame.ts';
import { groupBy } from '../collections.ts';
import { refused, type Tmux } from './tmux.ts';

/** The pane option that holds a name given by `readback name`. It lasts as long as the pane. */
export const NAME_OPTION = '@readback-name';
/** The one that holds what `readback track` said. */
const TRACK_OPTION = '@readback-track';
/** The one that marks a pane which `readback start` made. */
export const STARTED_OPTION = '@readback-started';

const PANES_PER_CAPTURE = 200;

export interface Pane {
  id: string;
  /** The server's pid and start time: pane ids start again with each server. */
  server: string;
  pid: number;
  /** A write goes only while this process has the keys: it runs under a wrapper, where tmux cannot see it exit. */
  wrappedPid?: number;
  /** From `listPanes`, the oldest of its sessions. */
  session: string;
  /** Its further sessions, where it has a group or a linked window. Only `listPanes` gives them. */
  otherSessions?: string[] | undefined;
  /** Counts up with each new session. */
  sessionId: number;
  window: string;
  /** In `session`. A linked window has another in each session. */
  windowIndex: number;
  /** False while tmux renames the window after whatever runs in it. */
  windowIsNamed: boolean;
  givenName: string;
  tracking?: string | undefined;
  cwd: string;
  /** When `readback start` first started its agent. */
  startedAt?: number | undefined;
  dead: boolean;
  /** Of a dead pane's command, unless a signal ended that. */
  exitStatus?: number | undefined;
  inputOff: boolean;
  /** The last output in the pane's window, in whole seconds since the epoch. */
  activity: number;
  facts: PaneFacts;
}

export interface Capture {
  pane: Pane;
  ansi: string;
}

export interface Polled {
  panes: Pane[];
  captures: Map<string, Capture>;
}

/** The variables that `paneFrom` asks for, in the order in which tmux is told to print them. */
const VARIABLES: string[] = [];
paneFrom((variable) => {
  VARIABLES.push(variable);
  return '';
});

/**
 * A format for one call, and the reader of its output. Paths and screens can hold any character, and some versions
 * escape control bytes, so the separators are printable and new each time. A pane that runs `top` can show this
 * very call, so they differ from their own spelling in it: tmux prints `##` as `#`.
 */
function recordFormat(): { format: string; parse(output: string): { before: string; records: Capture[] } } {
  const nonce = Math.random().toString(36).slice(2, 10);
  const format = `<##${nonce}>${VARIABLES.map((variable) => `#{${variable}}~##${nonce}~`).join('')}`;
  function parse(output: string): { before: string; records: Capture[] } {
    const [before = '', ...texts] = output.split(`<#${nonce}>`);
    const records = texts
      .map((text) => text.split(`~#${nonce}~`))
      .filter((values) => values.length === VARIABLES.length + 1)
      .map((values) => ({
        pane: paneFrom((variable) => values[VARIABLES.indexOf(variable)] ?? ''),
        ansi: values.at(-1)?.slice(1) ?? '',
      }));
    return { before, records };
  }
  return { format, parse };
}

/** Every pane once, even where a window is linked into several sessions. */
export async function listPanes(tmux: Tmux): Promise<Pane[]> {
  const { format, parse } = recordFormat();
  const { stdout, errorText } = await tmux.batch([['list-panes', '-a', '-F', format]]);
  // A server that outlives its last session has no target to list from.
  if (errorText && !/^no (current target|sessions)/.test(errorText)) throw refused(errorText);
  const rows = parse(stdout).records.map(({ pane }) => pane);
  const oldestFirst = groupBy(
    rows.toSorted((a, b) => a.sessionId - b.sessionId),
    ({ id }) => id,
  );
  return rows.flatMap((row) => {
    const places = oldestFirst.get(row.id) ?? [];
    if (places[0] !== row) return [];
    const [, ...otherSessions] = new Set(places.map(({ session }) => session));
    return otherSessions.length > 0 ? { ...row, otherSessions } : row;
  });
}

/** Facts and screens of many panes, from one tmux process for all but the largest fleets. A pane that has vanished is left out. */
export async function capturePanes(tmux: Tmux, ids: string[]): Promise<Map<string, Capture>> {
  const captures = new Map<string, Capture>();
  // The server does nothing else during a call, not even echo a person's keys.
  for (let start = 0; start < ids.length; start += PANES_PER_CAPTURE) {
    const batch = await captureAfter(tmux, [], ids.slice(start, start + PANES_PER_CAPTURE));
    for (const [id, capture] of batch.captures) captures.set(id, capture);
  }
  return captures;
}

/**
 * One tmux call that brings the `activity` of the known panes up to date, and captures those in `ids`. Undefined
 * where a pane has come, gone, died or changed its mode.
 */
export async function pollPanes(tmux: Tmux, known: Pane[], ids: string[]): Promise<Polled | undefined> {
  const list = ['list-panes', '-a', '-F', '#D #{pane_in_mode} #{pane_dead}=#{window_activity}'];
  const { before, captures } = await captureAfter(tmux, [list], ids);
  const rows = [...before.matchAll(/^(.+)=(\d+)$/gm)];
  const activities = new Map(rows.map(([, state, activity]) => [state, Number(activity)]));
  if (activities.size !== known.length) return undefined;
  const panes: Pane[] = [];
  for (const pane of known) {
    const activity = activities.get(`${pane.id} ${pane.facts.pane_in_mode} ${Number(pane.dead)}`);
    if (activity === undefined) return undefined;
    panes.push(activity === pane.activity ? pane : { ...pane, activity });
  }
  return { panes, captures };
}

async function captureAfter(
  tmux: Tmux,
  commands: string[][],
  ids: string[],
): Promise<{ before: string; captures: Map<string, Capture> }> {
  const { format, parse } = recordFormat();
  const reads = ids.flatMap((id) => [
    ['display-message', '-p', '-t', id, format],
    ['capture-pane', '-p', '-e', '-t', id],
  ]);
  const first = await tmux.batch([...commands, ...reads]);
  // A pane that has vanished must not hide those after it.
  const { stdout, errorText } =
    first.errorText && ids.length > 1 ? await tmux.batch([...commands, ...reads], { asScript: true }) : first;
  if (errorText && !/^(can't find pane|no current target|no sessions)/.test(errorText))
    throw refused(errorText);
  const { before, records } = parse(stdout);
  const captures = records.filter(({ pane, ansi }) => pane.id && ansi);
  return { before, captures: new Map(captures.map((capture) => [capture.pane.id, capture])) };
}

export async function namePane(tmux: Tmux, id: string, name: string): Promise<void> {
  await tmux.run(['set-option', '-p', '-t', id, NAME_OPTION, name]);
}

export async function setTracking(tmux: Tmux, id: string, tracking: string | null): Promise<void> {
  const change = tracking === null ? ['-u', TRACK_OPTION] : [TRACK_OPTION, tracking];
  await tmux.run(['set-option', '-p', '-t', id, ...change]);
}

/** `text` gives the value of one of tmux's format variables. */
function paneFrom(text: (variable: string) => string): Pane {
  const number = (variable: string): number => Number(text(variable));
  return {
    id: text('pane_id'),
    server: `${text('pid')}.${text('start_time')}`,
    pid: number('pane_pid'),
    session: text('session_name'),
    sessionId: Number(text('session_id').slice(1)),
    window: text('window_name'),
    windowIndex: number('window_index'),
    windowIsNamed: number('automatic-rename') === 0,
    givenName: text(NAME_OPTION),
    tracking: text(TRACK_OPTION) || undefined,
    cwd: text('pane_current_path'),
    startedAt: number(STARTED_OPTION) || undefined,
    dead: number('pane_dead') === 1,
    exitStatus: text('pane_dead_status') ? number('pane_dead_status') : undefined,
    inputOff: number('pane_input_off') === 1,
    // Asked for the activity of a pane that has just gone, tmux 3.2 crashes, and takes every agent with it.
    activity: number('?pane_id,#{window_activity},'),
    facts: {
      width: number('pane_width'),
      height: number('pane_height'),
      cursor_x: number('cursor_x'),
      cursor_y: number('cursor_y'),
      cursor_flag: number('cursor_flag'),
      alternate_on: number('alternate_on'),
      pane_in_mode: number('pane_in_mode'),
      pane_title: text('pane_title'),
      pane_current_command: text('pane_current_command'),
    },
  };
}
