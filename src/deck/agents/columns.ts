import type { Agent } from '../../fleet/agent.ts';
import { widthOf } from '../../system/ansi/width.ts';
import { clamp } from '../geometry.ts';
import { memoise } from '../shared/slice.ts';
import { styleOf } from './row.ts';

/** Each width but the name's and the state's includes its gap. A column of no width is left out. */
export interface AgentColumns {
  nameWidth: number;
  kindWidth: number;
  stateWidth: number;
  branchWidth: number;
  /** The rest of the row, for the mail count and the activity. */
  activityWidth: number;
}

/** What a row takes besides its columns: pointer, mark, glyph, age and the gaps between. */
const FIXED_WIDTH = 10;
const MAIL_WIDTH = 4;
const LONGEST_NAME = 28;
const SHORTEST_NAME = 10;
const LONGEST_BRANCH = 20;
const SHORTEST_BRANCH = 8;
const USUAL_ACTIVITY = 36;
const SHORT_ACTIVITY = 22;
// Always room for it, so that the list does not change width as agents come and go from that state.
const USUAL_STATE = 'draft stuck'.length;

const naturalColumns = memoise((agents: Agent[]): AgentColumns => {
  const widest = (textOf: (agent: Agent) => string): number =>
    agents.reduce((width, agent) => Math.max(width, widthOf(textOf(agent))), 0);
  const longestBranch = widest(({ branch }) => branch ?? '');
  return {
    nameWidth: Math.min(
      widest(({ name }) => name),
      LONGEST_NAME,
    ),
    kindWidth: widest(({ kind }) => kind) + 1,
    stateWidth: Math.max(
      widest((agent) => styleOf(agent).word),
      USUAL_STATE,
    ),
    branchWidth: longestBranch && Math.min(longestBranch + 1, LONGEST_BRANCH),
    activityWidth: agents.some(({ task, answerPreview }) => task || answerPreview)
      ? USUAL_ACTIVITY
      : MAIL_WIDTH,
  };
});

export function agentListWidth(agents: Agent[]): number {
  return Object.values(naturalColumns(agents)).reduce((sum, width) => sum + width, FIXED_WIDTH);
}

/**
 * Short of room, the end of the activity goes first, then the kind, the end of long branches, the branch, the
 * rest of the activity, the end of long names, and the end of the state.
 */
export function fitColumns(agents: Agent[], width: number): AgentColumns {
  const natural = naturalColumns(agents);
  const room = width - FIXED_WIDTH - MAIL_WIDTH;
  const nameWidth = clamp(room - natural.stateWidth, SHORTEST_NAME, natural.nameWidth);
  const stateWidth = Math.min(room - nameWidth, natural.stateWidth);
  const spare = room - nameWidth - stateWidth;
  const besideActivity = spare + MAIL_WIDTH - Math.min(natural.activityWidth, SHORT_ACTIVITY);
  const kindWidth = besideActivity >= natural.branchWidth + natural.kindWidth ? natural.kindWidth : 0;
  const branch = clamp(besideActivity, SHORTEST_BRANCH, natural.branchWidth);
  const branchWidth = branch <= besideActivity ? branch : 0;
  const activityWidth = spare + MAIL_WIDTH - kindWidth - branchWidth;
  return { nameWidth, kindWidth, stateWidth, branchWidth, activityWidth };
}
