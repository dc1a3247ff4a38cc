import { cp, mkdir, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { ROOT } from '../../scripts/esbuild.ts';
import type { Fleet } from '../rig/fleet.ts';

/** A project that has the package installed, with its one dependency and nothing else. */
export async function startConsumer(fleet: Fleet) {
  const dir = join(fleet.dir, 'consumer');
  const installed = join(dir, 'node_modules/readback');
  const dist = join(installed, 'dist');
  await mkdir(installed, { recursive: true });
  await Promise.all([
    writeFile(join(dir, 'package.json'), '{ "type": "module" }'),
    cp(join(ROOT, 'package.json'), join(installed, 'package.json')),
    cp(fleet.dist, dist, { recursive: true }),
    cp(join(ROOT, 'examples'), dir, { recursive: true }),
    symlink(join(ROOT, 'node_modules/@photostructure'), join(dir, 'node_modules/@photostructure')),
  ]);

  function node(args: string[], env: NodeJS.ProcessEnv = {}) {
    const options = { cwd: dir, env: { ...fleet.env, ...env }, extendEnv: false, timeout: 60_000 };
    return execa(process.execPath, args, options);
  }

  /** Runs the body of an async function in a program of its own, which must then end unaided. */
  async function evaluate(body: string, env?: NodeJS.ProcessEnv) {
    const program = `import * as readback from 'readback';
      console.log(JSON.stringify(await (async () => { ${body} })()));`;
    return JSON.parse((await node(['--input-type=module', '-e', program], env)).stdout);
  }

  return { dir, dist, node, evaluate };
}
