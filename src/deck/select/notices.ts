import { oneLine } from '../../system/ansi/plain.ts';
import { widthOf } from '../../system/ansi/width.ts';
import type { DeckState } from '../store/state.ts';
import { wrapLine } from '../text/wrap.ts';
import { selectScreen } from './screen.ts';

const MARGINS = 2;

export function selectNotice({ notice, info, size }: DeckState): string[] {
  const text = notice ?? info;
  return text === null ? [] : wrapLine(oneLine(text), size.width - MARGINS);
}

/** Shown while keys go to a pane. It is padded because Ink can invert text, but not a box. */
export function selectBanner(state: DeckState, width: number): string {
  const brief = ` Your keys go to ${selectScreen(state).name}`;
  const full = `${brief}, Enter, Esc and Ctrl-C too. Ctrl-] leaves.`;
  const text = widthOf(full) <= width ? full : brief;
  return text + ' '.repeat(Math.max(width - widthOf(text), 0));
}

export interface WelcomeView {
  headline: string;
  advice: string[];
}

const TRY_THE_DEMO = 'To try the deck on stand-in agents, press q and run `readback demo`.';
const START_AN_AGENT =
  'Run a coding agent in any tmux pane, and it appears here. For one behind ssh, press T.';

/** What to say in place of an empty list. */
export function selectWelcome({ overview }: DeckState): WelcomeView {
  if (!overview) return { headline: 'Looking for agents…', advice: [] };
  if (!overview.trouble) return { headline: 'No agents yet', advice: [START_AN_AGENT, TRY_THE_DEMO] };
  const detail = oneLine(overview.trouble.detail);
  switch (overview.trouble.code) {
    case 'no-tmux':
      return {
        headline: 'tmux is not installed',
        advice: [detail, 'Then `readback demo` shows the deck at work.'],
      };
    case 'no-server':
      return { headline: 'tmux is not running', advice: ['Start `tmux`.', START_AN_AGENT, TRY_THE_DEMO] };
    default:
      return { headline: 'The agents cannot be seen', advice: [detail, TRY_THE_DEMO] };
  }
}
