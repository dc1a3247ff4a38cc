import { mkdir, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { BEHAVIOURS, KINDS, type Kind } from './behaviours.ts';
import { FILES, type Options } from './protocol.ts';

/** Links the bundled stand-in into `root/bin` under each agent's name. */
export async function linkStandIns(root: string, bundle: string): Promise<void> {
  await mkdir(join(root, 'bin'));
  await Promise.all(KINDS.map((kind) => symlink(bundle, join(root, 'bin', BEHAVIOURS[kind].program))));
}

/** Makes one stand-in's folder, and returns it with the command line that starts it. */
export async function prepareStandIn(
  root: string,
  { id, kind, options }: { id: string; kind: Kind; options: Options },
): Promise<{ folder: string; argv: string[] }> {
  const folder = join(root, id);
  await mkdir(folder);
  await writeFile(join(folder, FILES.options), JSON.stringify(options));
  await writeFile(join(folder, FILES.log), '');
  return { folder, argv: [process.execPath, join(root, 'bin', BEHAVIOURS[kind].program), folder] };
}
