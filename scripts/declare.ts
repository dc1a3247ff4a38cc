import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { ROOT } from './esbuild.ts';

// tsc writes a declaration file for each source file. What src/index.ts exports, and all that this leads to, is
// gathered from them into one file that imports nothing.

/** One statement of a declaration file, with its comment. tsc starts each at the margin, and indents the rest. */
const STATEMENT = /^(?:\/\*\*(?:[^*]|\*(?!\/))*\*\/\n)?[a-z].*(?:\n[ })\]].*)*/gm;
const DECLARED = /^(export )?(?:declare )?(interface|type|const|function|class) (\w+)/m;
const IMPORTED = /^import (?:type )?\{(.*)\} from '(.*)';$/m;
const COMMENT_OR_STRING = /\/\*[\s\S]*?\*\/|'[^'\n]*'|"[^"\n]*"/g;
/** Any word but the name of a field or a parameter. */
const REFERENCE = /\b[A-Za-z_]\w*\b(?!\??:)/g;

interface Module {
  declarations: { name: string; isValue: boolean; isExported: boolean; text: string }[];
  /** Where each imported name comes from. */
  imports: Map<string, string>;
}

/** Writes the library's declarations. */
export async function declare(outdir: string): Promise<void> {
  const emitted = mkdtempSync(join(tmpdir(), 'readback-types-'));
  try {
    const output = ['--declaration', '--emitDeclarationOnly', '--rootDir', '.', '--outDir', emitted];
    await execa('tsc', ['--noEmit', 'false', '--noCheck', ...output], {
      cwd: ROOT,
      preferLocal: true,
      reject: false,
    });
    const types = join(outdir, 'types');
    mkdirSync(types, { recursive: true });
    const { index, gathered } = gather(join(emitted, 'src/index.d.ts'));
    writeFileSync(join(types, 'index.d.ts'), index);
    writeFileSync(join(types, 'gathered.d.ts'), gathered);
    writeFileSync(join(types, 'package.json'), '{ "type": "module" }\n');
  } finally {
    rmSync(emitted, { recursive: true, force: true });
  }
}

function gather(entry: string): { index: string; gathered: string } {
  const found = new Map<string, { file: string; text: string }>();
  function include(file: string, name: string): void {
    const { declarations, imports } = moduleAt(file);
    const source = imports.get(name);
    if (source && !source.startsWith('.'))
      throw new Error(`The library's types lead to ${name} of ${source}, which its users may lack.`);
    if (source) include(join(dirname(file), source.replace(/[.]ts$/, '.d.ts')), name);
    const text = declarations.find((each) => each.name === name)?.text;
    const earlier = found.get(name);
    if (text === undefined || earlier?.file === file) return;
    if (earlier) throw new Error(`The library's types lead to two called ${name}: ${earlier.file}, ${file}.`);
    found.set(name, { file, text: text.replace(/^(?:export )?(?=[a-z])/m, 'export ') });
    for (const word of text.replace(COMMENT_OR_STRING, '').match(REFERENCE) ?? []) include(file, word);
  }

  const own = moduleAt(entry).declarations.filter(({ isExported }) => isExported);
  const passedOn = /^export type \{(.*)\};$/m.exec(readFileSync(entry, 'utf8'))?.[1]?.match(/\w+/g) ?? [];
  const values = own.flatMap(({ name, isValue }) => (isValue ? name : []));
  const types = [...own.flatMap(({ name, isValue }) => (isValue ? [] : name)), ...passedOn];
  for (const name of [...values, ...types]) include(entry, name);
  const from = (names: string[]): string => `{ ${names.toSorted().join(', ')} } from './gathered.js';\n`;
  return {
    index: `export ${from(values)}export type ${from(types)}`,
    gathered: [...found.values()].map(({ text }) => `${text}\n`).join('\n'),
  };
}

function moduleAt(file: string): Module {
  const module: Module = { declarations: [], imports: new Map() };
  for (const text of readFileSync(file, 'utf8').match(STATEMENT) ?? []) {
    const [, names = '', source = ''] = IMPORTED.exec(text) ?? [];
    for (const name of names.match(/\w+(?= *(,|$))/g) ?? []) module.imports.set(name, source);
    const [, exported, kind, name] = DECLARED.exec(text) ?? [];
    const isValue = kind !== 'interface' && kind !== 'type';
    if (name) module.declarations.push({ name, isValue, isExported: Boolean(exported), text });
  }
  return module;
}
