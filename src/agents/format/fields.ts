import * as z from 'zod';

type Camel<Key> = Key extends `${infer Head}_${infer Rest}` ? `${Head}${Capitalize<Camel<Rest>>}` : Key;
type Camelised<Table> = { [Key in keyof Table as Camel<Key>]: Table[Key] };

function camelise<Table extends object>(fields: Table): Camelised<Table> {
  const entries = Object.entries(fields).map(([key, value]) => [
    key.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase()),
    value,
  ]);
  return Object.fromEntries(entries);
}

/** A table of a profile. An unknown key is an error. `pause_ms` in the file is `pauseMs` in the code. */
export function table<Shape extends z.ZodRawShape>(shape: Shape) {
  return z.strictObject(shape).transform((fields) => camelise(fields));
}

/**
 * A list whose entries have keys, so that another file can mend one. An entry's name is its key up to any `_`:
 * `dialog` and `dialog_title` are both named `dialog`. An entry that is only a pattern stands for its `match`.
 */
export function named<Entry extends object, const Name extends string = string>(
  entry: z.ZodType<Entry>,
  names?: readonly Name[],
) {
  const keyRule = names
    ? `Name it ${names.join(', ')}, with any suffix after a _`
    : 'A name starts with a letter, and has only letters, digits, - and _';
  const key = z.string().regex(new RegExp(`^(${names?.join('|') ?? '[a-zA-Z][a-zA-Z\\d-]*'})(_[\\w-]+)?$`));
  const whole = z.preprocess((value) => (typeof value === 'string' ? { match: value } : value), entry);
  return z
    .record(key, whole, { error: ({ code }) => (code === 'invalid_key' ? keyRule : undefined) })
    .transform((entries) =>
      Object.entries(entries).map(([key, fields]) => ({
        ...fields,
        key,
        name: key.replace(/_.*/, '') as Name,
      })),
    )
    .prefault({})
    .meta({ names });
}

/** Where plain text must stand in a row. A regular expression says so itself. */
const PLACES = {
  anywhere: (text: string) => text,
  start: (text: string) => `^${text}`,
  end: (text: string) => `${text}$`,
  whole: (text: string) => `^${text}$`,
  // A capture drops the space after the prompt of an empty box.
  prompt: (text: string) => `^${text.replace(/(?<=\S) $/, '(?: |$)')}`,
};
type Place = keyof typeof PLACES;

const BETWEEN_SLASHES = /^\/(.+)\/([dgimsuvy]{0,4})$/s;

/** `/…/` is a regular expression, and anything else is plain text. */
function toRegExp(written: string, place: Place): RegExp {
  const [, source, flags = ''] = BETWEEN_SLASHES.exec(written) ?? [];
  if (/[^imsu]/.test(flags)) throw new SyntaxError('The only flags are i, m, s and u');
  if (source) return new RegExp(source, flags);
  if (written === '') throw new SyntaxError('A pattern cannot be empty');
  // "^C to stop" is text.
  if (/^\^(?![A-Z]\b)/.test(written))
    throw new SyntaxError("Put a regular expression between slashes: '/^…/'");
  return new RegExp(PLACES[place](written.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')));
}

export function compilePattern(written: string, place: Place, context: z.RefinementCtx): RegExp {
  try {
    return toRegExp(written, place);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    context.addIssue(error.message);
    return z.NEVER;
  }
}

export function pattern(place: Place) {
  return z
    .string()
    .meta({ place })
    .transform((written, context) => compilePattern(written, place, context));
}

export function optionalPattern(place: Place, meaning: string) {
  return pattern(place).optional().describe(meaning);
}

export function flag(meaning: string) {
  return z.boolean().optional().describe(meaning);
}

/** Any of these words. `["at_box"]` in the file is `{ atBox: true }` in the code. */
export function words<Word extends string>(meanings: Record<Word, string>) {
  const all = Object.keys(meanings) as Word[];
  return list(z.enum(all, `Write any of ${all.join(', ')}`))
    .transform((given) =>
      camelise(Object.fromEntries(given.map((word) => [word, true])) as Partial<Record<Word, boolean>>),
    )
    .optional()
    .meta({ meanings });
}

/** A pattern for each row, from the top down. `"..."`, which is null in the code, stands for any rows. */
export function rowPatterns(meaning: string) {
  const row = z
    .string()
    .meta({ place: 'start' })
    .transform((written, context) => (written === '...' ? null : compilePattern(written, 'start', context)));
  return list(row).default([]).describe(meaning);
}

/** The ways in which an agent draws faint text. */
export const faintStyle = z.enum(['dim', 'italic', 'grey']);

/** One value may stand for a list of one. */
export function list<Item>(item: z.ZodType<Item>) {
  return z.preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(item));
}
