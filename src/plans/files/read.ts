import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, parse as parsePath, resolve } from 'node:path';
import { parse, TomlError } from 'smol-toml';
import type * as z from 'zod';
import { MAX_TEXT_BYTES } from '../../delivery/message.ts';
import { cleanText } from '../../delivery/text.ts';
import { isSystemError, orElse, Refusal } from '../../system/errors.ts';
import { absolutePath } from '../../system/files/folders.ts';
import { readText } from '../../system/files/text-file.ts';
import { oneLine, shellQuote } from '../../system/text.ts';
import { stepsQuotedIn } from '../answers.ts';
import { atPlace, describePlace, faultAt, MOST_STEPS, type Plan, type Step, suggest } from './plan.ts';
import { agentSchema, type PlanFile, planSchema, stepSchema } from './schema.ts';

const MAX_FILE_BYTES = 16 * 2 ** 20;
const FAULTS_SHOWN = 5;
const NUMBER_MARK = '__number__';

/** Reads a plan file and its briefs. It refuses any fault that shows without a look at the agents. */
export async function readPlan(file: string): Promise<Plan> {
  const given = absolutePath(file, 'The plan');
  const path = orElse(given, isSystemError, () => realpathSync(given));
  // A check of several lines that was saved on Windows would hand the shell its carriage returns.
  const toml = (await readText(path, MAX_FILE_BYTES)).replace(/\r+\n?/g, '\n');
  const { host, agents = {}, steps, ...defaults } = parsePlan(toml, path);
  const here = (name: string): string => resolve(dirname(path), name.replace(/^~(?=\/|$)/, homedir));
  // Two editors may save `café` with different code points.
  const names = Object.keys(steps).map((name) => name.normalize());
  const known = new Set(names);
  if (names.length === 0) throw faultAt(path, ['steps'], 'There are none. Add one, as in [steps.paginate].');
  if (known.size < names.length) throw faultAt(path, ['steps'], 'Two have the same name. Rename one.');
  if (names.length > MOST_STEPS)
    throw faultAt(path, ['steps'], `There are ${names.length}, and the limit is 10,000. Split the plan.`);

  const briefs = new Map<string, string>();
  async function briefIn(name: string): Promise<string> {
    const cached = briefs.get(name);
    if (cached) return cached;
    const saved = await readText(here(name), MAX_TEXT_BYTES);
    if (!saved.trim()) throw new Refusal('empty-text', `${here(name)} is empty. Write the brief in it.`);
    const text = cleanText(saved);
    briefs.set(name, text);
    return text;
  }

  const read: Step[] = [];
  for (const [name, { to, text, file, after = [], ...own }] of asWritten(steps, toml)) {
    if (!name || name !== oneLine(name))
      throw faultAt(path, ['steps', name], 'Give the step a name of plain words.');
    if ((text === undefined) === (file === undefined))
      throw faultAt(path, ['steps', name], 'Give its brief in either "text" or "file".');
    const source = file === undefined ? 'text' : 'file';
    const brief = await atPlace(path, ['steps', name, source], () =>
      file === undefined ? cleanText(text ?? '') : briefIn(file),
    );
    const awaited = { after: [after].flat().map((each) => each.normalize()), [source]: stepsQuotedIn(brief) };
    for (const [key, some] of Object.entries(awaited)) {
      const unknown = some.find((each) => !known.has(each));
      if (unknown === undefined) continue;
      const advice = suggest(unknown, names);
      throw faultAt(path, ['steps', name, key], `There is no step "${oneLine(unknown)}". ${advice}`);
    }
    const { recover = true, ...rest } = { ...defaults, ...own };
    const all = [...new Set(Object.values(awaited).flat())];
    read.push({ ...rest, name: name.normalize(), to: [to].flat(), text: brief, after: all, recover });
  }
  return {
    path,
    name: oneLine(parsePath(path).name),
    host,
    agents: Object.entries(agents).map(([name, { command, cwd = '.', worktree }]) => ({
      name,
      command: typeof command === 'string' ? command : command.map(shellQuote).join(' '),
      cwd: host ? cwd : here(cwd),
      worktree,
    })),
    steps: inOrder(read, path),
  };
}

function parsePlan(toml: string, path: string): PlanFile {
  try {
    const written = parse(toml);
    // zod passes over this one name in silence.
    const table = ['agents', 'steps'].find((key) => Object.hasOwn(Object(written[key]), '__proto__'));
    if (table) throw faultAt(path, [table, '__proto__'], 'Choose another name.');
    const parsed = planSchema.safeParse(written);
    if (parsed.success) return parsed.data;
    // A misspelt key also makes the right one missing.
    const faults = parsed.error.issues
      .toSorted((a, b) => Number(b.code === 'unrecognized_keys') - Number(a.code === 'unrecognized_keys'))
      .flatMap(describeIssue);
    const more = faults.length > FAULTS_SHOWN ? [`and ${faults.length - FAULTS_SHOWN} more.`] : [];
    throw new Refusal('bad-plan', `${path}: ${[...faults.slice(0, FAULTS_SHOWN), ...more].join('\n  ')}`);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const cause = error.message.split('\n')[0]?.replace('Invalid TOML document: ', '');
    const advice = 'Mend the TOML there: text goes in straight quotes, and a name or key can be used once.';
    throw new Refusal('bad-plan', `${path}: line ${error.line}, column ${error.column}: ${cause}. ${advice}`);
  }
}

/** An object lists the key `2` before `setup`, wherever it stood. So the file is parsed again, with no key a number. */
function asWritten(steps: PlanFile['steps'], toml: string): [string, PlanFile['steps'][string]][] {
  const entries = Object.entries(steps);
  if (!entries.some(([name]) => /^\d+$/.test(name))) return entries;
  const marked = Object.keys(Object(parse(toml.replace(/\b\d+\b/g, `${NUMBER_MARK}$&`)).steps));
  const places = new Map(marked.map((name, place) => [name.replaceAll(NUMBER_MARK, ''), place]));
  return entries.sort(([a], [b]) => (places.get(a) ?? 0) - (places.get(b) ?? 0));
}

function describeIssue(issue: z.core.$ZodIssue): string[] {
  const { path, message } = issue;
  if (issue.code !== 'unrecognized_keys') return [`${describePlace(path)}: ${message}.`];
  const table = path.length === 0 ? planSchema : path[0] === 'agents' ? agentSchema : stepSchema;
  const known = Object.keys(table.shape);
  return issue.keys.map((key) => {
    // In TOML, a key that is added at the end of a file belongs to its last table.
    const advice = Object.hasOwn(planSchema.shape, key)
      ? 'Move it to the top of the file, above every table.'
      : `${suggest(key, known)} The keys are: ${known.join(', ')}.`;
    return `${describePlace([...path, key])}: There is no such key here. ${advice}`;
  });
}

/** Each step after those that it waits for. A loop, since a chain of thousands would overflow the stack. */
function inOrder(steps: Step[], path: string): Step[] {
  const byName = new Map(steps.map((step) => [step.name, step]));
  const [entered, placed] = [new Set<Step>(), new Set<Step>()];
  for (const first of steps) {
    const trail = [{ step: first, next: 0 }];
    for (let last = trail.at(-1); last; last = trail.at(-1)) {
      entered.add(last.step);
      const awaited = byName.get(last.step.after[last.next++] ?? '');
      if (!awaited) {
        placed.add(last.step);
        trail.pop();
      } else if (!entered.has(awaited)) trail.push({ step: awaited, next: 0 });
      else if (!placed.has(awaited)) {
        const circle = trail
          .slice(trail.findIndex(({ step }) => step === awaited))
          .map(({ step }) => step.name);
        const shown = [...(circle.length > 8 ? [...circle.slice(0, 7), '…'] : circle), awaited.name];
        const words = `These steps wait in a circle: ${shown.join(' → ')}. Take one of the waits out.`;
        throw faultAt(path, ['steps', last.step.name, 'after'], words);
      }
    }
  }
  return [...placed];
}
