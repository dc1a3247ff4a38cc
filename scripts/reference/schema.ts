import { code } from './markdown.ts';

/** The part of JSON Schema that the config and the MCP tools use. */
export interface Schema {
  type?: string;
  description?: string;
  default?: unknown;
  enum?: string[];
  maximum?: number;
  maxItems?: number;
  items?: Schema;
  anyOf?: Schema[];
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | boolean;
}

const TYPES: Record<string, string> = { string: 'text', boolean: 'true or false', integer: 'number' };

/** A row for each key, with those of inner tables under their whole path. A key in bold must be given. */
export function keyRows({ properties = {}, required = [] }: Schema, prefix = ''): string[][] {
  return Object.entries(properties).flatMap(([key, field]) => {
    const entry = typeof field.additionalProperties === 'object' ? field.additionalProperties : undefined;
    const path = `${prefix}${key}${entry ? '.NAME' : ''}`;
    const value = entry ?? field;
    if (value.properties) return keyRows(value, `${path}.`);
    const fallback = field.default === undefined ? '' : ` Default: ${code(JSON.stringify(field.default))}.`;
    const name = required.includes(key) ? `**${code(path)}**` : code(path);
    return [[name, typeOf(value), `${field.description ?? ''}${fallback}`.trim()]];
  });
}

function typeOf({ type = '', enum: words, items, anyOf, maximum, maxItems }: Schema): string {
  if (anyOf) return anyOf.map(typeOf).join(', or ');
  if (items) return `a list of ${maxItems ? `up to ${maxItems}: ` : ''}${typeOf(items)}`;
  if (words) return words.includes('Enter') ? 'key' : words.map(code).join(', ');
  const limit = maximum !== undefined && maximum < Number.MAX_SAFE_INTEGER ? `, up to ${maximum}` : '';
  return `${TYPES[type] ?? type}${limit}`;
}
