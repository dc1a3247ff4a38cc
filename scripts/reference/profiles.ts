import { parse } from 'smol-toml';
import * as z from 'zod';
import { builtInTexts } from '../../src/agents/built-in-files.ts';
import { isTable } from '../../src/agents/format/merge.ts';
import { profileSchema } from '../../src/agents/format/schema.ts';
import { REGIONS } from '../../src/agents/format/screen.ts';
import { SENDING_KEYS_IN_WORDS } from '../../src/system/keys.ts';
import { code, tableOf, templateOf } from './markdown.ts';

interface Field {
  type?: string;
  description?: string;
  default?: unknown;
  enum?: string[];
  /** Where plain text must stand, for a pattern. */
  place?: string;
  /** The only names that its entries may have. */
  names?: string[];
  /** What each word means, in a list of words. */
  meanings?: Record<string, string>;
  items?: Field;
  properties?: Record<string, Field>;
  required?: string[];
  additionalProperties?: Field | boolean;
}

interface Key {
  path: string[];
  field: Field;
  isRequired: boolean;
}

const INTRODUCTION = `# Profile reference

Start with [Adding an agent](../adding-an-agent.md). A plain agent needs only the keys of the first table. The sections after it add what many agents need, and [rare keys](#rare-keys) come last. This page is generated from \`src/agents/format/\`.

A **pattern** is plain text, or a regular expression between slashes. Plain text must stand where the table says: at the \`start\` or the \`end\` of a row, as the \`whole\` of it, or \`anywhere\`. A **flag** is \`true\` or left out. A **key** is ${SENDING_KEYS_IN_WORDS}. One value may stand for a **list** of one. Keys in bold must be given, if their table is.`;

const PLAIN =
  'NAME is a name that you choose, as in `[boxes.main]`. A rule named `busy` or `dialog` says so while its sign shows near the box, and `busy = "esc to stop"` is short for `busy.match = "esc to stop"`.';

const RARE =
  'At most one built-in agent needs each of these. `readback profile show KIND` prints its example.';

const RECORD =
  'Each kind of record is a table with these keys. `prompt`, `answer` and `refused` need `text`.';

const PLAIN_KEYS = [
  'label',
  'extends',
  'process.names',
  'process.command',
  'input.submit_key',
  'boxes.NAME.prompt',
  'boxes.NAME.top',
  'boxes.NAME.bottom',
  'placeholder.words',
  'rules.NAME.match',
  'history.echo',
  'history.other',
];

const TYPES: Record<string, string> = { string: 'text', boolean: 'flag', integer: 'number' };
const COLUMNS = ['key', 'value', 'meaning'];
const FILES = [...builtInTexts()].map(([kind, text]) => ({ kind, written: parse(text) }));

/** The text of docs/reference/profiles.md. */
export function profileReference(): string {
  const schema = z.toJSONSchema(profileSchema, { io: 'input', unrepresentable: 'any' }) as Field;
  const inherit = { type: 'string', description: 'The kind to start from.' };
  const tables = tablesIn({ properties: { extends: inherit, ...schema.properties } }, []);
  const keys = tables.flatMap(keysOf);
  const plain = PLAIN_KEYS.flatMap((name) => keys.filter(({ path }) => path.join('.') === name));
  const rare = keys.filter((key) => !plain.includes(key) && isRare(key));
  const common = tables.slice(1).flatMap((table) => {
    const own = keysOf(table);
    const apart = own.filter(({ field }) => rare.some((key) => key.field === field));
    const names = apart.map(({ path }) => code(path.at(-1) ?? '')).join(', ');
    const listed = own.filter((key) => !apart.includes(key));
    return [...sectionOf(table, listed), ...(names ? [`[Rare keys](#rare-keys): ${names}.`] : [])];
  });
  const sections = [
    INTRODUCTION,
    '## A plain agent',
    PLAIN,
    tableOf(
      COLUMNS,
      plain.map((key) => cellsOf(key, key.path.join('.'))),
    ),
    templateOf('profiles').trim(),
    ...common,
    '## Regions',
    tableOf(
      ['region', 'holds'],
      Object.entries(REGIONS).map(([name, meaning]) => [code(name), meaning]),
    ),
    '## Rare keys',
    RARE,
    tableOf(
      [...COLUMNS, 'example'],
      rare.map((key) => [...cellsOf(key, key.path.join('.')), usersOf(key).join()]),
    ),
  ];
  return `${sections.join('\n\n')}\n`;
}

type Table = Pick<Key, 'path' | 'field'>;

/** This table, and all those inside it. */
function tablesIn(field: Field, path: string[]): Table[] {
  const entry = entryOf(field);
  if (entry) {
    const names = field.names ? ` NAME is ${field.names.map(code).join(', ')}.` : '';
    return tablesIn({ ...entry, description: `${field.description}${names}` }, [...path, 'NAME']);
  }
  const inner = Object.entries(field.properties ?? {}).filter(([key, each]) =>
    isSection(each, [...path, key]),
  );
  return [{ path, field }, ...inner.flatMap(([key, each]) => tablesIn(each, [...path, key]))];
}

function keysOf({ path, field: { properties = {}, required = [] } }: Table): Key[] {
  return Object.entries(properties)
    .map(([key, field]) => ({ path: [...path, key], field, isRequired: required.includes(key) }))
    .filter(({ field, path }) => !isSection(field, path));
}

function isSection(field: Field, path: string[]): boolean {
  // A box's `history` has the keys of `[history]`.
  if (path.join('.') === 'boxes.NAME.history' || isRecord(field)) return false;
  return (entryOf(field) ?? field).properties !== undefined;
}

/** The kinds of record in a transcript all have the same keys, which are listed once. */
function isRecord({ properties }: Field): boolean {
  return properties?.when !== undefined;
}

function entryOf({ additionalProperties: entry }: Field): Field | undefined {
  return typeof entry === 'object' && entry.properties ? entry : undefined;
}

function isRare(key: Key): boolean {
  return !key.isRequired && !isTurnRecord(key) && usersOf(key).length < 2;
}

function isTurnRecord({ field }: Key): boolean {
  return field.properties?.text !== undefined;
}

/** The built-in profiles that write this key. One that extends another does not count. */
function usersOf({ path }: Key): string[] {
  const has = (value: unknown, [key, ...rest]: string[]): boolean => {
    if (key === undefined || !isTable(value)) return key === undefined && value !== undefined;
    return (key === 'NAME' ? [value, ...Object.values(value)] : [value[key]]).some((inner) =>
      has(inner, rest),
    );
  };
  const users = FILES.filter(({ written }) => has(written, path));
  return users
    .filter(({ written }) => !users.some(({ kind }) => kind === written.extends))
    .map(({ kind }) => kind);
}

function sectionOf({ path, field }: Table, keys: Key[]): string[] {
  const records = keys.filter(isTurnRecord);
  const others = keys.filter((key) => !isTurnRecord(key));
  const rowsOf = (keys: Key[]): string[][] => keys.map((key) => cellsOf(key, key.path.at(-1) ?? ''));
  const section = [`## \`[${path.join('.')}]\``, field.description ?? '', tableOf(COLUMNS, rowsOf(others))];
  const lists = others.flatMap(({ path, field: { meanings } }) => {
    const rows = Object.entries(meanings ?? {}).map(([word, meaning]) => [code(word), meaning]);
    return meanings ? [tableOf([`word of ${code(path.at(-1) ?? '')}`, 'meaning'], rows)] : [];
  });
  const record = records.at(-1);
  if (!record) return [...section, ...lists];
  const kinds = rowsOf(records).map(([name = '', , meaning = '']) => [name, meaning]);
  return [
    ...section,
    tableOf(['record', 'meaning'], kinds),
    RECORD,
    tableOf(COLUMNS, rowsOf(keysOf(record))),
  ];
}

function cellsOf({ field, isRequired }: Key, name: string): string[] {
  const { description = '', default: fallback } = field;
  const isSaid = description.includes('The default is');
  const hasDefault = fallback !== undefined && String(fallback) !== '' && !isSaid;
  const meaning = hasDefault ? `${description} Default: ${code(JSON.stringify(fallback))}.` : description;
  return [isRequired && !isSaid ? `**${code(name)}**` : code(name), typeOf(field), meaning];
}

function typeOf(field: Field): string {
  const { type = 'text', enum: values, place, items, meanings } = field;
  if (meanings) return 'words (a list)';
  if (items) return `${typeOf(items)} (a list)`;
  if (isRecord(field)) return 'record';
  if (place) return `pattern, ${place === 'prompt' ? 'start' : place}`;
  if (values?.includes('Enter')) return 'key';
  if (values?.includes('footer')) return '[region](#regions)';
  return values?.map(code).join(', ') ?? TYPES[type] ?? type.replace('object', 'table');
}
