import * as z from 'zod';
import { profileSchema } from '../src/agents/format/schema.ts';
import { REGIONS } from '../src/agents/regions.ts';
import { SENDING_KEYS_IN_WORDS } from '../src/keys.ts';

interface Field {
  type?: string;
  description?: string;
  default?: unknown;
  enum?: string[];
  /** Where plain text must stand, for a pattern. */
  place?: string;
  /** The only names that its entries may have. */
  names?: string[];
  items?: Field;
  properties?: Record<string, Field>;
  required?: string[];
  additionalProperties?: Field | boolean;
}

const INTRODUCTION = `# Profile reference

Every key of a profile. Few agents need more than a handful: start with [Adding an agent](adding-an-agent.md). This page is generated from \`src/agents/format/\`.

A **pattern** is plain text, or a regular expression between slashes. Plain text must stand where the table says: at the \`start\` or the \`end\` of a row, as the \`whole\` of it, or \`anywhere\`. A **flag** is \`true\` or left out. A **key** is ${SENDING_KEYS_IN_WORDS}. Keys in bold must be given, if their table is.`;

const RECORD = 'The keys of each record above. `prompt`, `answer` and `refused` need `text`.';

const TYPES: Record<string, string> = { string: 'text', boolean: 'flag', integer: 'number' };

/** The text of docs/profile-reference.md. */
export function profileReference(): string {
  const root = z.toJSONSchema(profileSchema, { io: 'input', unrepresentable: 'any' }) as Field;
  const inherit = { type: 'string', description: 'The kind to start from.' };
  const regions = Object.entries(REGIONS).map(([name, meaning]) => `| \`${name}\` | ${meaning} |`);
  const sections = [
    INTRODUCTION,
    ...sectionsOf({ properties: { extends: inherit, ...root.properties } }, []),
    '## Regions',
    ['| region | holds |', '|---|---|', ...regions].join('\n'),
  ];
  return `${sections.join('\n\n')}\n`;
}

function sectionsOf(table: Field, path: string[]): string[] {
  const entry = entryOf(table);
  if (entry) {
    const names = table.names ? ` NAME is ${table.names.map(code).join(', ')}.` : '';
    return sectionsOf({ ...entry, description: `${table.description}${names}` }, [...path, 'NAME']);
  }
  const fields = Object.entries(table.properties ?? {});
  // A box's `history` has the keys of `[history]`.
  const isSection = ([key, field]: [string, Field]): boolean =>
    Boolean((entryOf(field) ?? field).properties) &&
    !(key === 'history' && path.length > 0) &&
    !isRecord(field);
  const rows = fields
    .filter((field) => !isSection(field))
    .map(([key, field]) => rowOf(key, field, table.required?.includes(key) === true));
  const record = fields.findLast(([, field]) => isRecord(field))?.[1];
  return [
    ...(path.length > 0 ? [`## \`[${path.join('.')}]\``, table.description ?? ''] : []),
    ['| key | value | meaning |', '|---|---|---|', ...rows].join('\n'),
    ...(record ? sectionsOf({ ...record, description: RECORD }, [...path, 'RECORD']) : []),
    ...fields.filter(isSection).flatMap(([key, field]) => sectionsOf(field, [...path, key])),
  ];
}

/** The kinds of record in a transcript all have the same keys, which are listed once. */
function isRecord({ properties }: Field): boolean {
  return properties?.when !== undefined;
}

function entryOf({ additionalProperties }: Field): Field | undefined {
  return typeof additionalProperties === 'object' ? additionalProperties : undefined;
}

function rowOf(key: string, field: Field, isRequired: boolean): string {
  const { description = '', default: fallback } = field;
  const hasDefault = fallback !== undefined && String(fallback) !== '';
  const meaning = hasDefault ? `${description} Default: ${code(JSON.stringify(fallback))}.` : description;
  const isNeeded = isRequired && !description.includes('The default is');
  return `| ${isNeeded ? `**${code(key)}**` : code(key)} | ${isRecord(field) ? 'record' : typeOf(field)} | ${meaning.replaceAll('|', '\\|')} |`;
}

function typeOf({ type = 'text', enum: values, place, items }: Field): string {
  if (items) return `${typeOf(items)} (a list)`;
  if (place) return `pattern, ${place === 'prompt' ? 'start' : place}`;
  if (values?.includes('Enter')) return 'key';
  if (values?.includes('footer')) return '[region](#regions)';
  return values?.map(code).join(', ') ?? TYPES[type] ?? type.replace('object', 'table');
}

function code(text: string): string {
  return `\`${text}\``;
}
