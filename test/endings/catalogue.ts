import type { RealAgent } from '../real/agent.ts';
import { backgroundEndings } from './background.ts';
import { type Ending, modelEndings } from './endings.ts';
import { featureEndings } from './features.ts';
import { limitEndings } from './limits.ts';

/** The agents that by default offer no tool, mode or hook for an ending. Any other gap is not recorded. */
const LACKING: Record<string, string[]> = {
  'background-shell': ['opencode', 'pi', 'cline'],
  'background-shell-stopped': ['opencode', 'pi', 'cline', 'gemini'],
  'background-shell-awaited': ['claude', 'opencode', 'pi', 'cline', 'gemini', 'kilo'],
  'background-agent': ['opencode', 'pi', 'gemini'],
  'other-task': ['opencode', 'pi'],
  workflow: ['codex', 'gemini', 'opencode', 'opencode2', 'copilot', 'pi', 'kimi', 'omp', 'kilo', 'cline'],
  monitor: ['codex', 'gemini', 'opencode', 'opencode2', 'copilot', 'pi', 'kimi', 'omp', 'kilo', 'cline'],
  wakeup: ['codex', 'gemini', 'opencode', 'pi', 'omp', 'cline'],
  goal: ['gemini', 'opencode', 'pi', 'cline'],
  question: ['pi'],
  'stop-hook': ['opencode', 'opencode2', 'kilo'],
  plan: ['pi'],
  'plan-approved': ['pi', 'opencode', 'cline'],
};

/** Endings that are one agent's own, such as Copilot's `autopilot`, by their agents. */
const OWN: Record<string, string[]> = {
  autopilot: ['copilot'],
  'autopilot-after-words': ['copilot'],
  'session-limit': ['copilot'],
  'weekly-limit': ['claude'],
  'out-of-credits': ['claude'],
  'plan-clears-context': ['claude'],
  'usage-limit-stopped': ['gemini'],
};

export const lacks = (kind: string, ending: string) =>
  ending in OWN ? !OWN[ending].includes(kind) : (LACKING[ending]?.includes(kind) ?? false);

/** Every ending that can be played on this agent, by name. */
export const endingsOf = (agent: RealAgent): Record<string, Ending> => ({
  ...modelEndings(agent),
  ...backgroundEndings(agent),
  ...featureEndings(agent),
  ...limitEndings(agent),
});
