import { writeFileSync } from 'node:fs';
import { MAX_FRAME_BYTES, parseFrame } from '../../agents/frame-file.ts';
import type { Match } from '../../agents/matches.ts';
import { withApi } from '../../api/api.ts';
import { type Explanation, explainSaved } from '../../api/explain.ts';
import type { Frame } from '../../system/ansi/frame.ts';
import { oneLine, stripControls } from '../../system/ansi/plain.ts';
import { messageOf, Refusal } from '../../system/errors.ts';
import { readText } from '../../system/files/read-text.ts';
import { apiOptions, type GlobalOptions } from '../context.ts';
import { paint, print, printJson, printNote, table } from '../output.ts';

interface Options extends GlobalOptions {
  save?: string;
  frame?: string;
  as?: string;
}

export async function explainCommand(target: string | undefined, options: Options): Promise<void> {
  if ((target === undefined) === (options.frame === undefined)) {
    throw new Refusal(
      'usage',
      'Name either an agent or a saved frame: `explain TARGET`, or `explain --frame FILE`.',
    );
  }
  const { explanation, frame } =
    target === undefined
      ? await explainSaved(parseFrame(await readText(options.frame ?? '-', MAX_FRAME_BYTES)), options.as)
      : await withApi(apiOptions(options), (api) => api.explain(target, options.as));
  if (options.save !== undefined) save(options.save, frame, explanation);
  if (options.json) printJson(explanation);
  else print(...table(rowsOf(explanation)), ...explanation.matches.flatMap(linesOf));
  if (explanation.kind === null && !options.json)
    printNote('No known agent runs there. `--as KIND` reads the screen as that kind all the same.');
}

function save(path: string, frame: Frame | undefined, { kind, state, draft, queued }: Explanation): void {
  if (!frame)
    throw new Refusal('exited', 'The agent has exited and its pane has gone, so it has no frame to save.');
  const { pane, argv, tracked, ansi } = frame;
  try {
    writeFileSync(
      path,
      `${JSON.stringify({ agent: kind, expect: { state, draft, queued }, pane, argv, tracked, ansi }, null, 1)}\n`,
    );
  } catch (error) {
    throw new Refusal('bad-file', `Cannot write ${path} (${messageOf(error)}). Choose another path.`);
  }
  printNote(`Saved ${path}. It holds all that the pane showed: look through it before you share it.`);
}

function linesOf({ type, name, key, state, region, rows, wins }: Match): string[] {
  const what = [`${type} ${key ?? name}`, region && `in ${region}`, state && `→ ${state}`];
  const title = oneLine(what.filter(Boolean).join(' '));
  return [
    '',
    wins ? `${paint('bold', title)} (wins)` : title,
    ...rows.map(({ number, text }) => `${paint('dim', String(number).padStart(4))}  ${stripControls(text)}`),
  ];
}

function rowsOf({
  name,
  pane,
  kind,
  state,
  stuck,
  draft,
  queued,
  question,
  rule,
  signs,
}: Explanation): string[][] {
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
