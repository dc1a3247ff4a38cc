import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Metafile } from 'esbuild';
import { ROOT } from './esbuild.ts';

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const LICENCE_FILE = /^(licen[cs]e|copying|notice)/i;
const RULE = `\n\n${'-'.repeat(80)}\n\n`;

/** The licence of every library that went into the bundle. */
export async function noticesFor({ inputs }: Pick<Metafile, 'inputs'>): Promise<string> {
  const folders = Object.keys(inputs).flatMap((path) => path.match(PACKAGE_FOLDER) ?? []);
  const notices = await Promise.all([...new Set(folders)].map((folder) => noticeOf(join(ROOT, folder))));
  return `${['readback bundles these libraries.', ...new Set(notices.sort())].join(RULE)}\n`;
}

async function noticeOf(folder: string): Promise<string> {
  const read = async (name: string) => (await readFile(join(folder, name), 'utf8')).trim();
  const { name, version, license, author } = JSON.parse(await read('package.json'));
  const texts = await Promise.all(
    (await readdir(folder)).filter((file) => LICENCE_FILE.test(file)).map(read),
  );
  if (texts.length === 0) {
    if (!license || !author)
      throw new Error(`${name} is bundled, but does not state its licence and author.`);
    texts.push(`By ${author.name ?? author}. Its package holds no licence text.`);
  }
  return [`${name} ${version} (${license})`, ...texts].join('\n\n');
}
