import { observeAll } from '../../src/fleet/observation.ts';
import { Transcripts } from '../../src/fleet/transcripts/transcripts.ts';
import { momentOn, systemClock } from '../../src/system/time.ts';
import { capturePanes } from '../../src/system/tmux/panes.ts';
import { Tmux } from '../../src/system/tmux/tmux.ts';
import type { Fleet } from '../rig/fleet.ts';
import { builtIn } from '../rig/profiles.ts';
import type { Launched, LaunchOptions } from './launch.ts';

export const HOOK_WORDS = 'No secrets, please';

/** Turns away a prompt that holds this word, in an agent that has `REFUSES` set. */
export const REFUSED_WORD = 'REFUSEME';

const hook = (refuse: string) =>
  `#!/bin/sh\n[ -n "$REFUSES" ] && grep -q ${REFUSED_WORD} || exit 0\n${refuse}\n`;
const EXITS_2 = hook(`echo '${HOOK_WORDS}' >&2; exit 2`);
const runs = (home: string) => [{ hooks: [{ type: 'command', command: `${home}/hook.sh` }] }];

/** By kind, the files that set up that hook. */
export const PROMPT_HOOKS: Record<string, LaunchOptions['files']> = {
  claude: ({ home }) => ({
    'hook.sh': EXITS_2,
    '.claude/settings.json': { hooks: { UserPromptSubmit: runs(home) } },
  }),
  qwen: ({ home }) => ({
    'hook.sh': EXITS_2,
    '.qwen/settings.json': { hooks: { UserPromptSubmit: runs(home) } },
  }),
  grok: ({ home }) => ({
    'hook.sh': EXITS_2,
    '.grok/hooks/refuse.json': { hooks: { UserPromptSubmit: runs(home) } },
  }),
  gemini: ({ home }) => ({
    'hook.sh': EXITS_2,
    '.gemini/settings.json': { hooks: { BeforeAgent: runs(home) } },
  }),
  kimi: ({ home }) => ({
    'hook.sh': EXITS_2,
    '.kimi-code/config.toml': { hooks: [{ event: 'UserPromptSubmit', command: `${home}/hook.sh` }] },
  }),
  copilot: ({ home }) => ({
    'hook.sh': hook(`echo '${JSON.stringify({ decision: 'block', reason: HOOK_WORDS })}'`),
    '.copilot/hooks/refuse.json': {
      version: 1,
      hooks: { userPromptSubmitted: [{ type: 'command', bash: `${home}/hook.sh` }] },
    },
  }),
};

export async function lookAt({ socket }: Fleet, { pane }: Launched) {
  const captures = await capturePanes(new Tmux({ socketPath: socket }), [pane]);
  return observeAll(captures, builtIn, momentOn(systemClock), () => undefined, new Set()).get(pane);
}

/** Marks an agent's transcripts as a send does, and returns a look at what they have gained since. */
export async function watchTranscripts(fleet: Fleet, pane: Launched, ...texts: string[]) {
  const transcripts = new Transcripts(builtIn);
  const first = await lookAt(fleet, pane);
  const since = Date.now();
  const awaited = { transcripts: transcripts.mark(first), busyAtPress: texts.length > 1 };
  const typed = texts.map((text) => ({ text, awaited }));
  return async () => {
    const { state, records } = transcripts.view(first.key, pane.kind, typed, await lookAt(fleet, pane));
    const fresh = records.filter(({ at }) => at >= since);
    return { state, records: fresh.map((record) => ({ ...record, text: record.text.trim() })) };
  };
}
