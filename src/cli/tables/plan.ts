import { describeTime } from '../../delivery/request.ts';
import type { RunSummary } from '../../machines/local/plans.ts';
import type { PlanStep, PlanTree } from '../../plans/progress.ts';
import { needsPerson } from '../../plans/report.ts';
import { listOf, stepLabel, stepNote, stepState } from '../../plans/wording.ts';
import { oneLine, stripControls } from '../../system/text.ts';
import { formatClock, formatTime } from '../../system/time.ts';
import { paint, print, table, truncate } from '../output.ts';

/** The headline, the tree, and the commands that mend what has gone wrong. */
export function planLines(tree: PlanTree): string[] {
  const width = process.stdout.isTTY ? process.stdout.columns || 80 : Infinity;
  const rows = table(tree.steps.map(cellsOf)).map((row) => truncate(row, width));
  const remedies = [...new Set(tree.steps.flatMap(({ remedy }) => remedy ?? []))];
  const next =
    remedies.length > 0 ? ['', 'To go on:', ...remedies.map((each) => `  ${paint('cyan', each)}`)] : [];
  return [paint(tree.state === 'stuck' ? 'red' : 'bold', headline(tree)), ...rows, ...next];
}

/** What a dry run prints. A command is never cut. */
export function orderLines({ agents, order }: RunSummary): string[] {
  const starts = agents.flatMap(({ name, commands }) =>
    commands.length > 0
      ? commands.map((command) => [`  ${name}`, stripControls(command)])
      : [[`  ${name}`, 'is running']],
  );
  const steps = order.map(({ step, to, after, check, typed, ...times }, index) => {
    const when = (['at', 'due', 'until'] as const).map(
      (name) => times[name] && `${name} ${describeTime(times[name], Date.now())}`,
    );
    const notes = [
      after.length > 0 && `after ${listOf(after)}`,
      ...when,
      check && `check: ${stripControls(check)}`,
    ];
    const said = typed
      ? `typed before, and ${check ? `gets a new ${notes.at(-1)}` : 'left as it is'}`
      : notes.filter(Boolean).join(' · ');
    return [`  ${index + 1}`, step, listOf(to), said];
  });
  const ofAgents = starts.length > 0 ? [paint('bold', 'Agents'), ...table(starts)] : [];
  return [...ofAgents, paint('bold', 'Steps'), ...table(steps)];
}

/** On a terminal, the tree is drawn again in place. Elsewhere each change of a step is a line. */
export function showProgress(): { show(tree: PlanTree): void; clear(): void } {
  const { stdout } = process;
  const said = new Map<string, string>();
  let drawn: string[] = [];
  function draw(lines: string[]): void {
    if (lines.join('\n') === drawn.join('\n')) return;
    // The rows are deleted: tmux copies a screen that is erased from its top row into the history.
    if (drawn.length > 0) stdout.write(`\x1b[${drawn.length}F\x1b[${drawn.length}M`);
    print(lines);
    drawn = lines;
  }
  function redraw(tree: PlanTree): void {
    // The cursor cannot go back above the screen, so a tall plan shows only what is at work or next.
    const room = Math.max((stdout.rows || 24) - 2, 1);
    const left = tree.steps.filter((step) => tree.steps.length < room || step.outcome !== 'answered');
    const lines = planLines({ ...tree, steps: left.slice(0, room) }).slice(0, room + 1);
    draw(lines.map((line) => truncate(line, stdout.columns || 80)));
  }
  function log({ steps }: PlanTree): void {
    for (const step of steps) {
      const line = [`${step.step} (${oneLine(step.to)}): ${stepState(step)}`, stepNote(step)]
        .filter(Boolean)
        .join(' · ');
      if (said.get(step.id) !== line) print(`${formatClock(Date.now(), { seconds: true })} ${line}`);
      said.set(step.id, line);
    }
  }
  return { show: stdout.isTTY && process.env.TERM !== 'dumb' ? redraw : log, clear: () => draw([]) };
}

function headline({ name, host, state, answered, total, due }: PlanTree): string {
  const standing = state === 'stuck' ? ', and nothing more can go' : due ? `, due ${formatTime(due)}` : '';
  return `${name}${host ? ` on ${host}` : ''}: ${answered} of ${total} answered${standing}`;
}

function cellsOf(entry: PlanStep): string[] {
  const { id, to, status, outcome } = entry;
  const glyph = status === 'cancelled' ? '×' : outcome === null ? '✉' : '◐';
  const mark = needsPerson(entry) ? paint('red', '!') : outcome === 'answered' ? paint('green', '✓') : glyph;
  const state = paint(needsPerson(entry) ? 'red' : 'plain', stepState(entry));
  return [`${mark} ${stepLabel(entry)}`, oneLine(to), state, paint('dim', id), stepNote(entry)];
}
