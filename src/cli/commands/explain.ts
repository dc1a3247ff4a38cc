import { writeFileSync } from 'node:fs';
import { classify } from '../../agents/classify.ts';
import { parseFrame } from '../../agents/frame-file.ts';
import type { Reading } from '../../agents/reading.ts';
import type { Core } from '../../delivery/core.ts';
import { survey } from '../../delivery/survey.ts';
import { messageOf, Refusal } from '../../errors.ts';
import { readText } from '../../files/read-text.ts';
import type { Agent } from '../../fleet/agent.ts';
import { agentsOrRefuse } from '../../fleet/fleet.ts';
import { resolveTarget } from '../../fleet/targets.ts';
import type { Frame } from '../../screen/frame.ts';
import { oneLine } from '../../screen/plain.ts';
import { type GlobalOptions, withCore } from '../context.ts';
import { paint, print, printJson, table, tell } from '../output.ts';

const MAX_FRAME_BYTES = 1024 * 1024;
const GONE: Pick<Reading, 'rule' | 'signs'> = { rule: 'no-agent-process', signs: [] };

interface Options extends GlobalOptions {
  save?: string;
  frame?: string;
}

type Explanation = Pick<Reading, 'kind' | 'state' | 'draft' | 'queued' | 'question' | 'rule' | 'signs'> &
  Pick<Agent, 'stuck'> & { name: string | null; pane: string | null };

export async function explainCommand(target: string | undefined, options: Options): Promise<void> {
  if ((target === undefined) === (options.frame === undefined)) {
    throw new Refusal(
      'usage',
      'Name either an agent or a saved frame: `explain TARGET`, or `explain --frame FILE`.',
    );
  }
  const { explanation, frame } =
    target === undefined
      ? ofFrame(parseFrame(await readText(options.frame ?? '-', MAX_FRAME_BYTES)), null)
      : await withCore(options, (core) => ofTarget(core, target));
  if (options.save !== undefined) save(options.save, frame, explanation);
  if (options.json) printJson(explanation);
  else print(...table(rowsOf(explanation)));
}

function ofFrame(frame: Frame, pane: string | null): { explanation: Explanation; frame: Frame } {
  const { kind, state, draft, queued, question, rule, signs } = classify(frame);
  return {
    frame,
    explanation: { name: null, pane, kind, state, draft, stuck: false, queued, question, rule, signs },
  };
}

async function ofTarget(
  core: Core,
  target: string,
): Promise<{ explanation: Explanation; frame: Frame | undefined }> {
  const { agents, sightings, otherPanes, noServer } = await survey(core);
  // An agent that readback fails to find is worth a bug report too.
  const isStranger =
    otherPanes.some(({ id }) => id === target) && !agents.some(({ pane }) => pane === target);
  const strangeFrame = isStranger ? await core.fleet.frameOf(target) : undefined;
  if (strangeFrame) return ofFrame(strangeFrame, target);
  const agent = resolveTarget(target, agentsOrRefuse({ agents, noServer }));
  const sighting = sightings.get(agent.key);
  const { rule, signs } = sighting?.reading ?? GONE;
  return { frame: sighting?.frame, explanation: { ...agent, rule, signs } };
}

function save(path: string, frame: Frame | undefined, { kind, state, draft, queued }: Explanation): void {
  if (!frame) throw new Refusal('exited', 'The agent has exited, so it has no frame to save.');
  const { pane, argv, ansi } = frame;
  try {
    writeFileSync(
      path,
      `${JSON.stringify({ agent: kind, expect: { state, draft, queued }, pane, argv, ansi }, null, 1)}\n`,
    );
  } catch (error) {
    throw new Refusal('bad-file', `Cannot write ${path} (${messageOf(error)}). Choose another path.`);
  }
  tell(`Saved ${path}. It holds all that the pane showed: look through it before you share it.`);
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
