import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { InvalidArgumentError, program } from 'commander';
import type { Size } from '../src/deck/geometry.ts';
import { ROOT } from './esbuild.ts';
import { withDemoSession } from './picture/demo-session.ts';
import { leaksIn, missingFrom, play } from './picture/scene.ts';
import { type Capture, toSvg } from './picture/svg.ts';
import { DARK, LIGHT } from './picture/themes.ts';

const README_SIZE: Size = { width: 110, height: 31 };
// On a slow machine, the plan may move on before the capture.
const ATTEMPTS = 3;

function parseSize(text: string): Size {
  const [, width, height] = text.match(/^(\d+)x(\d+)$/) ?? [];
  if (!width || !height) throw new InvalidArgumentError('Give columns and rows, such as 80x24.');
  return { width: Number(width), height: Number(height) };
}

async function captureScene(size: Size, attemptsLeft: number): Promise<Capture[]> {
  const captures = await withDemoSession(size, play);
  const ansi = captures.map((capture) => capture.ansi).join('');
  const faults = [
    // A smaller terminal has no room for them all.
    ...(size === README_SIZE ? missingFrom(ansi) : []).map((sign) => `lacks ${sign}`),
    ...leaksIn(ansi).map((leak) => `shows ${leak}`),
  ];
  if (faults.length === 0) return captures;
  if (attemptsLeft > 1) return captureScene(size, attemptsLeft - 1);
  throw new Error(`The picture ${faults.join(', and ')}:\n${ansi}`);
}

const { size, light, out } = program
  .description('Draws the demo at work, as an SVG.')
  .option('--size <80x24>', "the terminal's size", parseSize, README_SIZE)
  .option('--light', 'use a light theme')
  .option('--out <file>', 'where to write it', join(ROOT, 'docs/deck.svg'))
  .parse()
  .opts<{ size: Size; light?: boolean; out: string }>();

await writeFile(out, toSvg(await captureScene(size, ATTEMPTS), light ? LIGHT : DARK));
console.log(`Wrote ${out}`);
