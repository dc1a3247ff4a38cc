import { parse, TomlError } from 'smol-toml';
import type * as z from 'zod';
import { builtInTexts } from '../built-in-files.ts';
import { QUOTA_WORDS } from '../ending.ts';
import type { ProfileData } from '../profile.ts';
import { extend, isTable, merge, type Table } from './merge.ts';
import { profileSchema } from './schema.ts';

/** The text of each profile file, by kind. */
export type ProfileTexts = ReadonlyMap<string, string>;

/** Users' files once compiled, as plain JSON for the cache. */
export interface CompiledFiles {
  profiles: unknown[];
  /** The line or key at fault in each bad file, by kind. */
  faults: Record<string, string>;
}

/** Compiles each of a user's files that it can. */
export function compileFiles(texts: ProfileTexts): CompiledFiles {
  const builtIn = builtInTexts();
  const own = new Map(texts);
  const compiled: CompiledFiles = { profiles: [], faults: {} };
  // Mends of built-in kinds come first: if claude.toml is broken, a file that extends claude gets the built-in one.
  const kinds = [...own.keys()].sort((a, b) => Number(builtIn.has(b)) - Number(builtIn.has(a)));
  for (const kind of kinds) {
    try {
      compiled.profiles.push(toStored(compileProfile(kind, builtIn, own)));
    } catch (error) {
      // A key with thousands of dots in it overflows the stack.
      if (!(error instanceof ProfileFault || error instanceof RangeError)) throw error;
      compiled.faults[kind] = error.message;
      if (builtIn.has(kind)) own.delete(kind);
    }
  }
  return compiled;
}

/** JSON has no regular expressions. `fromStored` makes them again. */
function toStored(profile: ProfileData): unknown {
  const json = JSON.stringify(profile, (_, value) =>
    value instanceof RegExp ? { regex: value.source, flags: value.flags } : value,
  );
  return JSON.parse(json);
}

/** A mistake in a profile. The message names the line or key. */
class ProfileFault extends Error {}

/** Checks and compiles one profile. */
export function compileProfile(
  kind: string,
  builtIn: ProfileTexts,
  own: ProfileTexts = new Map(),
): ProfileData {
  const written = resolve(kind, builtIn, own, []);
  const { data, error } = profileSchema.safeParse(withDefaults(kind, written), { error: wordIssue });
  if (data) return { kind, ...data };
  const faults = new Set(error.issues.flatMap((issue) => describeIssue(issue, written)));
  throw new ProfileFault([...faults].slice(0, 3).join('; '));
}

/** A file's tables, on top of those that it extends or mends. `chain` holds the kinds that extend it. */
function resolve(kind: string, builtIn: ProfileTexts, own: ProfileTexts, chain: string[]): Table {
  if (chain.includes(kind))
    throw new ProfileFault(`extends: ${[...chain, kind].join(' extends ')}, which is a circle`);
  const isMend = own.has(kind) && builtIn.has(kind);
  const { extends: parent = isMend ? kind : undefined, ...changes } = parseToml(
    own.get(kind) ?? builtIn.get(kind) ?? '',
    chain.length > 0 ? `extends: in ${kind}.toml, ` : '',
  );
  if (parent === undefined) return changes;
  if (isMend && parent === kind) return extend(resolve(kind, builtIn, new Map(), []), changes);
  if (typeof parent !== 'string' || !(own.has(parent) || builtIn.has(parent))) {
    const kinds = new Set([...builtIn.keys(), ...own.keys()].filter((other) => other !== kind));
    throw new ProfileFault(`extends: Write one of ${[...kinds].join(', ')}`);
  }
  // A second agent has its own name, programs and versions.
  const { label, process, tested, ...base } = resolve(parent, builtIn, own, [...chain, kind]);
  return extend(base, changes);
}

function parseToml(text: string, where: string): Table {
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new ProfileFault(
      `${where}line ${error.line}: ${error.message.split('\n')[0]?.replace('Invalid TOML document: ', '')}`,
    );
  }
}

/** Any agent can pass on a provider's word that its quota is used up. */
const PROVIDER_LIMIT = { 'usage-limit_provider': { in: 'error', match: String(QUOTA_WORDS) } };

/** The defaults that come from another table. */
function withDefaults(kind: string, written: Table): Table {
  const { boxes = {}, history: own = {}, rules = {} } = written;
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
    rules: isTable(rules) ? { ...rules, ...PROVIDER_LIMIT } : rules,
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
