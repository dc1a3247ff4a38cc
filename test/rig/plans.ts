import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'smol-toml';
import type { Fleet } from './fleet.ts';

/** Saves a plan in the fleet's folder, and returns its path. */
export function writePlan(fleet: Fleet, plan: object, name = 'night') {
  const path = join(fleet.dir, `${name}.toml`);
  writeFileSync(path, stringify(plan));
  return path;
}

/** Sets up `on_alarm`, and returns a function that lists what it has been given. */
export function hearNotices(fleet: Fleet, settings: object = {}) {
  const [log, folder] = [join(fleet.dir, 'notices.jsonl'), join(fleet.env.HOME, '.config/readback')];
  mkdirSync(folder, { recursive: true });
  writeFileSync(log, '', { flag: 'a' });
  writeFileSync(
    join(folder, 'config.toml'),
    stringify({ notify: [], on_alarm: `cat >> ${log}`, ...settings }),
  );
  return () =>
    readFileSync(log, 'utf8')
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));
}
