import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir, hostname } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Exchange, Script } from '../real/script.ts';
import type { Change } from './stores.ts';
import { trimmed } from './trim.ts';
import type { Truth } from './truth.ts';

const FIXTURES = fileURLToPath(new URL('fixtures', import.meta.url));

export interface Frame {
  ansi: string;
  pane: Record<string, string | number>;
  argv: string;
}

/** One look at the agent. It holds only what differs from the look before. */
export interface Moment {
  at: number;
  frame?: Frame;
  records?: Change[];
  status?: Record<string, unknown>;
}

/** Every time is in ms since the epoch, as in the agents' own records. */
export interface Fixture {
  agent: string;
  version: string;
  ending: string;
  /** It ran behind ssh, and so has frames only. Its file is `ENDING.ssh.json`. */
  isBehindSsh?: boolean;
  prompt: string;
  /** When Enter was pressed. */
  sentAt: number;
  /** The last look, until which the last frame stood. */
  endedAt: number;
  truth: Truth;
  script: Script;
  requests: Omit<Exchange, 'reply'>[];
  /** What the person and the tools did. */
  events: { at: number; event: string }[];
  moments: Moment[];
}

/** The fleet's folder keeps the length of its name, so that rows keep their width. */
function anonymous(text: string, fleetDir: string) {
  return text
    .replace(new RegExp(basename(fleetDir).slice('rb-'.length), 'gi'), 'xxxxxx')
    .replaceAll(dirname(process.execPath), '/usr/bin')
    .replaceAll(join(FIXTURES, '../../..'), '/opt/readback')
    .replaceAll(`${process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache')}/readback-`, '/opt/')
    .replace(new RegExp(`\\b${hostname()}\\b`, 'g'), 'host');
}

export const fixtureName = (ending: string, isBehindSsh = false) => (isBehindSsh ? `${ending}.ssh` : ending);

/** The first request, and one for a summary, are mostly the agent's own instructions. */
const briefly = (request: Fixture['requests'][number], index: number) => ({
  ...request,
  got: index > 0 && request.from === 'agent' ? request.got.slice(0, 100) : '',
});

/** One item a line. Most rows stand in many frames, so a frame lists its rows by their place in `rows`. */
export function saveFixture({ moments, requests, ...rest }: Fixture, fleetDir: string) {
  const rows: string[] = [];
  const placeOf = (row: string) => (rows.includes(row) ? rows.indexOf(row) : rows.push(row) - 1);
  const packed = moments.map(({ at, frame, records, status }) => ({
    at,
    frame: frame && { pane: frame.pane, rows: frame.ansi.split('\n').map(placeOf) },
    records: records?.map(trimmed),
    status: trimmed(status),
  }));
  const fields = {
    ...rest,
    requests: requests.filter(({ from }) => from !== 'side').map(briefly),
    argv: moments[0].frame.argv,
    moments: packed,
    rows,
  };
  const print = (value: unknown) =>
    Array.isArray(value)
      ? `[\n${value.map((item) => JSON.stringify(item)).join(',\n')}\n]`
      : JSON.stringify(value);
  const text = Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `"${key}": ${print(value)}`);
  mkdirSync(join(FIXTURES, rest.agent), { recursive: true });
  writeFileSync(
    join(FIXTURES, rest.agent, `${fixtureName(rest.ending, rest.isBehindSsh)}.json`),
    anonymous(`{\n${text.join(',\n')}\n}\n`, fleetDir),
  );
}

export function readFixture(kind: string, ending: string): Fixture {
  const { rows, argv, moments, ...rest } = JSON.parse(
    readFileSync(join(FIXTURES, kind, `${ending}.json`), 'utf8'),
  );
  const unpack = (frame) => ({
    ansi: frame.rows.map((place) => rows[place]).join('\n'),
    pane: frame.pane,
    argv,
  });
  return {
    ...rest,
    moments: moments.map((moment) => ({ ...moment, frame: moment.frame && unpack(moment.frame) })),
  };
}

export const recordedEndings = (kind: string) =>
  readdirSync(join(FIXTURES, kind)).map((name) => basename(name, '.json'));
