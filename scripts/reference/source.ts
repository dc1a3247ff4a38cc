import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../esbuild.ts';
import { code, paragraphs, tableOf } from './markdown.ts';

// Reads declarations and their doc comments from the source. Biome's layout puts each where a pattern can find it.

const COMMENT = String.raw`(?:/\*\*((?:[^*]|\*(?!/))*)\*/\n)?`;
/** A field at the first indent, with any deeper lines of its type. */
const FIELD = new RegExp(String.raw`^(?:  ${COMMENT})?  (\w+\??):(.*(?:\n(?: {4}| {2}\}).*)*);$`, 'gm');
const FUNCTION = new RegExp(
  String.raw`^${COMMENT}export (?:async )?function\*? ((\w+)\([^]*?\): .*) \{$`,
  'gm',
);

function sourceOf(file: string): string {
  return readFileSync(join(ROOT, 'src', file), 'utf8');
}

export function allSources(): string[] {
  const files = readdirSync(join(ROOT, 'src'), { recursive: true, encoding: 'utf8' });
  return files.filter((file) => file.endsWith('.ts')).map(sourceOf);
}

/** A table of the fields that an interface declares itself. */
export function fieldsOf(file: string, name: string): string {
  const declared = new RegExp(String.raw`^(?:export )?interface ${name}\b[^{]*\{(\}|\n[^]*?^\})`, 'm');
  const body = declared.exec(sourceOf(file))?.[1];
  if (body === undefined) throw new Error(`src/${file} declares no interface ${name}.`);
  const rows = [...body.matchAll(FIELD)].map(([, comment = '', field = '', type = '']) => [
    code(field),
    code(onOneLine(type.replace(/\/\*\*.*\*\/| \| undefined/g, ''))),
    onOneLine(comment),
  ]);
  return rows.length > 0 ? tableOf(['field', 'type', 'holds'], rows) : '';
}

/** A section for each interface of a file, but for those that it does not export. */
export function interfacesOf(file: string): string {
  const declared = new RegExp(String.raw`^${COMMENT}export interface (\w+)(?: extends ([^{]*))? \{`, 'gm');
  const sections = [...sourceOf(file).matchAll(declared)].map(([, comment = '', name = '', bases]) =>
    paragraphs(
      `### ${code(name)}`,
      [onOneLine(comment), bases && `It extends ${code(onOneLine(bases))}.`].filter(Boolean).join(' '),
      fieldsOf(file, name),
    ),
  );
  return paragraphs(...sections);
}

export function functionsOf(file: string): string {
  const sections = [...sourceOf(file).matchAll(FUNCTION)].map(
    ([, comment = '', signature = '', name = '']) => {
      const compact = onOneLine(signature).replace(/(?<=\() |, (?=\))/g, '');
      return paragraphs(`### ${code(name)}`, `\`\`\`ts\n${compact}\n\`\`\``, onOneLine(comment));
    },
  );
  return paragraphs(...sections);
}

function onOneLine(text: string): string {
  return text.replace(/\s*\n\s*(\* )?/g, ' ').trim();
}
