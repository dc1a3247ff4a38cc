import { parse, TomlError } from 'smol-toml';
import type * as z from 'zod';
import type { ProfileData } from '../profile.ts';
import { extend, isTable, merge, type Table } from './merge.ts';
import { profileSchema } from './schema.ts';

/** The text of each profile file, by kind. */
export type Texts = ReadonlyMap<string, string>;

/** Checks and compiles one profile. An error's message names the line or key. */
export function compileProfile(kind: string, builtIn: Texts, own: Texts = new Map()): ProfileData {
  const written = resolve(kind, builtIn, own, []);
  const { data, error } = profileSchema.safeParse(withDefaults(kind, written), { error: wordIssue });
  if (data) return { kind, ...data };
  const faults = new Set(error.issues.flatMap((issue) => describeIssue(issue, written)));
  throw new Error([...faults].slice(0, 3).join('; '));
}

/** A file's tables, on top of those that it extends or mends. `chain` holds the kinds that extend it. */
function resolve(kind: string, builtIn: Texts, own: Texts, chain: string[]): Table {
  if (chain.includes(kind))
    throw new Error(`extends: ${[...chain, kind].join(' extends ')}, which is a circle`);
  const isMend = own.has(kind) && builtIn.has(kind);
  const { extends: parent = isMend ? kind : undefined, ...changes } = parseToml(
    own.get(kind) ?? builtIn.get(kind) ?? '',
    chain.length > 0 ? `extends: in ${kind}.toml, ` : '',
  );
  if (parent === undefined) return changes;
  if (isMend && parent === kind) return extend(resolve(kind, builtIn, new Map(), []), changes);
  if (typeof parent !== 'string' || !(own.has(parent) || builtIn.has(parent))) {
    const kinds = new Set([...builtIn.keys(), ...own.keys()].filter((other) => other !== kind));
    throw new Error(`extends: Write one of ${[...kinds].join(', ')}`);
  }
  // A second agent has its own name, and its own programs.
  const { label, process, ...base } = resolve(parent, builtIn, own, [...chain, kind]);
  return extend(base, changes);
}

function parseToml(text: string, where: string): Table {
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new Error(
      `${where}line ${error.line}: ${error.message.split('\n')[0]?.replace('Invalid TOML document: ', '')}`,
    );
  }
}

/** The defaults that come from another table. */
function withDefaults(kind: string, written: Table): Table {
  const { boxes = {}, history: own = {} } = written;
  if (!isTable(boxes) || !isTable(own)) return { label: kind, ...written };
  const shared = Object.fromEntries(Object.entries(boxes).filter(([, value]) => !isTable(value)));
  const forms = Object.entries(boxes).flatMap(([name, form]) =>
    isTable(form) ? [[name, merge(shared, form)] as const] : [],
  );
  const prompt = forms[0]?.[1].prompt;
  const history = { echo: typeof prompt === 'string' ? prompt : '', ...own };
  const withHistory = forms.map(([name, form]) => [
    name,
    isTable(form.history) ? { ...form, history: merge(history, form.history) } : form,
  ]);
  return {
    label: kind,
    process: { names: [kind] },
    ...written,
    history,
    boxes: Object.fromEntries(withHistory),
  };
}

function wordIssue({ code, input }: z.core.$ZodRawIssue): string | undefined {
  return code === 'invalid_type' && input === undefined ? 'This key is missing' : undefined;
}

function describeIssue(issue: z.core.$ZodIssue, written: Table): string[] {
  if (issue.code === 'unrecognized_keys')
    return issue.keys.map((key) => `${keyAt([...issue.path, key], written)}: There is no such key`);
  return [`${keyAt(issue.path, written)}: ${issue.message}`];
}

/** A key that every box shares is named where it was written. */
function keyAt(path: PropertyKey[], { boxes }: Table): string {
  const [table, name = '', key = ''] = path.map(String);
  const form = table === 'boxes' && isTable(boxes) && key in boxes && boxes[name];
  return (isTable(form) && !(key in form) ? path.toSpliced(1, 1) : path).join('.');
}
