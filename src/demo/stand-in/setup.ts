import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, isAbsolute, join } from 'node:path';
import type { StandInAgent, View } from './agent.ts';
import { BEHAVIOURS, KINDS, type Kind } from './behaviours.ts';
import { codexDialog } from './screens/codex.ts';
import type { ScriptOptions } from './script.ts';

const OPTIONS_FILE = 'options.json';
/** A stand-in makes this file in its folder once it has drawn. */
export const DRAWN_FILE = 'drawn';
const REST_MS = 1000;

/** With the state that it starts in. */
export interface DemoOptions extends ScriptOptions {
  draft?: string;
  view?: View;
  /** For Codex: it asks whether it may run `command`, in answer to `prompt`. */
  dialog?: { prompt: string; command: string };
  /** It works this long unprompted, rests for a second, and starts again. */
  busyMs?: number;
}

interface Setup {
  kind: Kind;
  folder: string;
  options: DemoOptions;
}

/** Links the bundle into `root/bin` under each agent's name, so that readback finds it as it finds the real one. */
export function linkStandIns(root: string, bundle: string): void {
  mkdirSync(join(root, 'bin'));
  for (const kind of KINDS) symlinkSync(bundle, join(root, 'bin', BEHAVIOURS[kind].program));
}

/** Makes one stand-in's folder, and returns it with the command line that starts it. */
export function prepareStandIn(
  root: string,
  { id, kind, options }: { id: string; kind: Kind; options: DemoOptions },
): { folder: string; argv: string[] } {
  const folder = join(root, id);
  mkdirSync(folder);
  writeFileSync(join(folder, OPTIONS_FILE), JSON.stringify(options));
  return { folder, argv: [process.execPath, join(root, 'bin', BEHAVIOURS[kind].program), folder] };
}

/** In the stand-in's own process: what `prepareStandIn` set up for it. Exits if it was run by hand. */
export function readSetup(): Setup {
  const [, link = '', ...words] = process.argv;
  const folder = words.find(isAbsolute);
  const kind = KINDS.find((candidate) => BEHAVIOURS[candidate].program === basename(link));
  if (!kind || !folder || !process.stdin.isTTY) {
    console.error('This is a stand-in agent. To see it, run: readback demo');
    process.exit(2);
  }
  return { kind, folder, options: JSON.parse(readFileSync(join(folder, OPTIONS_FILE), 'utf8')) };
}

/** Puts the agent in the state that its options ask for, and draws it for the first time. */
export function playPart(agent: StandInAgent, { folder, options }: Setup, redraw: () => void): void {
  function workFor(ms: number): void {
    agent.holdTurn();
    redraw();
    setTimeout(() => {
      agent.finishTurn();
      redraw();
      setTimeout(workFor, REST_MS, ms);
    }, ms);
  }

  const { draft, view = 'live', dialog, busyMs } = options;
  agent.view = view;
  if (draft) agent.box.push({ text: draft });
  if (dialog) {
    agent.say('user', dialog.prompt);
    agent.openDialog(codexDialog(dialog.command));
  }
  if (busyMs) workFor(busyMs);
  else redraw();
  writeFileSync(join(folder, DRAWN_FILE), '');
}
