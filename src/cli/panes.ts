import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Command } from 'commander';
import type { ProfileMatch } from '../agents/matches.ts';
import type { ProfileMiss } from '../agents/misses.ts';
import { type Api, withApi } from '../api/api.ts';
import type { Explanation } from '../machines/local/explain.ts';
import type { Frame } from '../system/ansi/frame.ts';
import { messageOf, Refusal } from '../system/errors.ts';
import { oneLine, stripControls } from '../system/text.ts';
import { addChooseCommand } from './choose.ts';
import { apiOptions, type GlobalOptions, run, runWithApi } from './command.ts';
import { paint, print, printJson, printNote, printResult, table } from './output.ts';

interface ExplainOptions extends GlobalOptions {
  save?: string;
  frame?: string;
  as?: string;
}

export function addPaneCommands(program: Command): void {
  addChooseCommand(program);
  program
    .command('explain')
    .description('show which rule gave an agent its state, and why others missed')
    .argument('[target]', 'an agent, or any pane')
    .option('--save <file>', 'also save the frame, for a bug report')
    .option('--frame <file>', 'explain a saved frame')
    .option('--as <kind>', 'read it as this kind of agent')
    .action(run(explainCommand));
  program
    .command('track')
    .description('say which agent runs behind ssh, docker exec or a nested tmux')
    .argument('[pane]', 'its pane id, session or window (default: list the panes that can be tracked)')
    .option('--as <kind>', 'the kind of agent, such as claude')
    .action(run(trackCommand));
  program
    .command('untrack')
    .description('stop tracking a pane')
    .argument('<pane>', "its pane id, or its agent's name")
    .action(runWithApi(untrackCommand));
}

async function explainCommand(target: string | undefined, options: ExplainOptions): Promise<void> {
  if ((target === undefined) === (options.frame === undefined)) {
    throw new Refusal(
      'usage',
      'Name either an agent or a saved frame: `explain TARGET`, or `explain --frame FILE`.',
    );
  }
  const { explanation, frame } =
    target === undefined
      ? await (await import('../api/profiles.ts')).explainSaved(options.frame ?? '-', options.as)
      : await withApi(apiOptions(options), (api) => api.explain(target, options.as));
  if (options.save !== undefined) save(options.save, frame, explanation);
  const { matches, misses } = explanation;
  printResult(
    options,
    explanation,
    table(rowsOf(explanation)),
    matches.flatMap(linesOf),
    misses.flatMap(linesOfMiss),
  );
  if (explanation.kind === null && !options.json)
    printNote('No known agent runs there. `--as KIND` reads the screen as that kind all the same.');
}

function save(path: string, frame: Frame | undefined, { kind, state, draft, queued }: Explanation): void {
  if (!frame)
    throw new Refusal('exited', 'The agent has exited and its pane has gone, so it has no frame to save.');
  const { pane, argv, tracked, ansi } = frame;
  const labelled = { agent: kind, expect: { state, draft, queued }, pane, argv, tracked, ansi };
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, `${JSON.stringify(labelled, null, 1)}\n`);
  } catch (error) {
    throw new Refusal('bad-file', `Cannot write ${path} (${messageOf(error)}). Choose another path.`);
  }
  printNote(`Saved ${path}. It holds all that the pane showed: look through it before you share it.`);
}

function linesOf({ type, name, key, state, region, rows, wins }: ProfileMatch): string[] {
  const what = [`${type} ${key ?? name}`, region && `in ${region}`, state && `→ ${state}`];
  const title = oneLine(what.filter(Boolean).join(' '));
  return ['', wins ? `${paint('bold', title)} (wins)` : title, ...rows.map(numbered)];
}

function linesOfMiss({ key, detail, rows }: ProfileMiss): string[] {
  return ['', `${paint('yellow', 'missed')} ${oneLine(`${key}: ${detail}`)}`, ...rows.map(numbered)];
}

function numbered({ number, text }: ProfileMatch['rows'][number]): string {
  return `${paint('dim', String(number).padStart(4))}  ${stripControls(text)}`;
}

function rowsOf(explanation: Explanation): string[][] {
  const { name, pane, kind, state, stuck, draft, queued, question, rule, signs } = explanation;
  const fields: [string, string[]][] = [
    ['agent', [[name, pane, kind ?? 'none'].filter(Boolean).join(' · ')]],
    ['state', [[state, stuck && 'draft stuck', queued && 'messages queued'].filter(Boolean).join(', ')]],
    ['rule', [rule]],
    ['signs', signs],
    ['asks', question ? [question] : []],
    ['draft', draft ? draft.split('\n') : []],
  ];
  return fields.flatMap(([label, lines]) =>
    lines.map((line, index) => [index === 0 ? paint('dim', label) : '', oneLine(line)]),
  );
}

async function trackCommand(
  target: string | undefined,
  options: GlobalOptions & { as?: string },
): Promise<void> {
  const { as: wanted, json } = options;
  if (target === undefined && wanted === undefined)
    return withApi(apiOptions(options), (api) => listTrackable(api, json));
  if (target === undefined || wanted === undefined)
    throw new Refusal('usage', 'Name a pane and a kind, as in `readback track %3 --as claude`.');
  const tracked = await withApi(apiOptions(options), (api) => api.track(target, wanted));
  if (json) return printJson(tracked);
  const { name, pane, kind, state, wrapper } = tracked;
  print(`Tracking the ${kind} in ${pane} as ${name}, until its ${wrapper} ends. Its state is ${state}.`);
  if (state === 'unknown' || state === 'starting')
    printNote(`Nothing is typed there until its box shows. \`readback explain ${pane}\` says what is seen.`);
}

async function listTrackable(api: Api, json: boolean | undefined): Promise<void> {
  const panes = (await Promise.all([api.trackable(), api.trackableOnHosts()])).flat();
  if (json) return printJson(panes);
  if (panes.length === 0)
    return printNote('No pane can be tracked: each holds a known agent, or only a shell.');
  print(table(panes.map((pane) => [pane.target, pane.place, pane.trackedAs ?? '-', pane.command])));
}

async function untrackCommand(api: Api, target: string, options: GlobalOptions): Promise<void> {
  const untracked = await api.untrack(target);
  const words = `${untracked.name} is no longer tracked. Its undelivered messages, if any, stay in the inbox.`;
  printResult(options, untracked, words);
}
