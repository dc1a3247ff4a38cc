import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir, hostname } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Exchange, Script } from '../real/script.ts';
import type { Change } from './stores.ts';
import { trimmed } from './trim.ts';
import type { Truth } from './truth.ts';

const FIXTURES = fileURLToPath(new URL('fixtures', import.meta.url));
const STYLE = /(\x1b\[[\d;:]*m)+/g;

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

/** A request with no reply before it, and one for a summary, are mostly the agent's own instructions. */
const briefly = (request: Fixture['requests'][number], index: number) => ({
  ...request,
  got:
    index > 0 && request.from === 'agent' && !request.got.startsWith('You are ')
      ? request.got.slice(0, 100)
      : '',
});

const placeIn = (list: string[], item: string) =>
  list.includes(item) ? list.indexOf(item) : list.push(item) - 1;

/** Returns a function that drops those of an object's `keys` which are as they were in the one before. */
function withoutRepeats(keys?: string[]) {
  let last = {};
  return (fields: object) => {
    const isNews = ([key, value]: [string, unknown]) => value !== last[key] || keys?.includes(key) === false;
    const news = Object.fromEntries(Object.entries(fields).filter(isNews));
    last = fields;
    return news;
  };
}

/**
 * One item a line. Most rows stand in many frames, so a frame lists its rows by their place in `rows`,
 * and a row its colours by their place in `styles`. * A pane's facts and a record's file are given only when they change.
 */
export function saveFixture({ moments, requests, ...rest }: Fixture, folder: string, fleetDir: string) {
  const rows: string[] = [];
  const styles: string[] = [];
  const placeOf = (row: string) =>
    placeIn(
      rows,
      row.replace(STYLE, (style) => `␛${placeIn(styles, style)};`),
    );
  const [packPane, packChange] = [withoutRepeats(), withoutRepeats(['file'])];
  const packed = moments.map(({ at, frame, records, status }) => ({
    at,
    frame: frame && { pane: packPane(frame.pane), rows: frame.ansi.split('\n').map(placeOf) },
    records: records?.map((change) => trimmed(packChange(change))),
    status: trimmed(status),
  }));
  const fields = {
    ...rest,
    requests: requests.filter(({ from }) => from !== 'side').map(briefly),
    argv: moments[0].frame.argv,
    moments: packed,
    rows,
    styles,
  };
  const print = (value: unknown) =>
    Array.isArray(value)
      ? `[\n${value.map((item) => JSON.stringify(item)).join(',\n')}\n]`
      : JSON.stringify(value);
  const text = Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `"${key}": ${print(value)}`);
  mkdirSync(join(FIXTURES, folder), { recursive: true });
  writeFileSync(
    join(FIXTURES, folder, `${fixtureName(rest.ending, rest.isBehindSsh)}.json`),
    anonymous(`{\n${text.join(',\n')}\n}\n`, fleetDir),
  );
}

export function readFixture(kind: string, ending: string): Fixture {
  const { rows, styles, argv, moments, ...rest } = JSON.parse(
    readFileSync(join(FIXTURES, kind, `${ending}.json`), 'utf8'),
  );
  let pane = {};
  let file: string;
  function unpackFrame(frame): Frame {
    pane = { ...pane, ...frame.pane };
    const text = frame.rows.map((place) => rows[place]).join('\n');
    return { ansi: text.replace(/␛(\d+);/g, (_, place) => styles[place]), pane, argv };
  }
  function unpackChange(change): Change {
    file = change.file ?? file;
    return { file, ...change };
  }
  return {
    ...rest,
    moments: moments.map((moment) => ({
      ...moment,
      frame: moment.frame && unpackFrame(moment.frame),
      records: moment.records?.map(unpackChange),
    })),
  };
}

export const recordedEndings = (kind: string) =>
  readdirSync(join(FIXTURES, kind)).map((name) => basename(name, '.json'));
