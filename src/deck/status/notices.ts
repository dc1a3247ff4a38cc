import { oneLine } from '../../system/text.ts';
import { inside, textWidth } from '../geometry.ts';
import { roomIn, type SharedState } from '../shared/slice.ts';
import { type Line, paragraph, prose } from '../text/line.ts';
import type { PanelView } from '../text/panel.ts';

const TRY_THE_DEMO = 'To try the deck on stand-in agents, press q and run `readback demo`.';
const START_AN_AGENT =
  'Run a coding agent in any tmux pane, and it appears here. S starts one, and T finds one that is behind ssh, or new to readback.';

export function noticeLines({ notice, info, size }: SharedState): Line[] {
  const text = notice ?? info;
  if (text === null) return [];
  return paragraph(oneLine(text), inside(size).width, notice === null ? { bold: true } : { tone: 'red' });
}

function welcomeWords({ overview }: SharedState): [headline: string, ...advice: string[]] {
  if (!overview) return ['Looking for agents…'];
  if (!overview.trouble) return ['No agents yet', START_AN_AGENT, TRY_THE_DEMO];
  const detail = oneLine(overview.trouble.detail);
  switch (overview.trouble.code) {
    case 'no-tmux':
      return ['tmux is not installed', detail, 'Then `readback demo` shows the deck at work.'];
    case 'no-server':
      return ['tmux is not running', 'Start `tmux`.', START_AN_AGENT, TRY_THE_DEMO];
    default:
      return ['The agents cannot be seen', detail, TRY_THE_DEMO];
  }
}

/** What to say in place of an empty list. Its paragraphs have gaps between them, if there is room. */
export function selectWelcome(state: SharedState): PanelView {
  const [headline, ...advice] = welcomeWords(state);
  const paragraphs = advice.map((text) => prose(text, textWidth(state.size)));
  const spaced = paragraphs.flatMap((lines) => [[], ...lines]);
  const lines = spaced.length <= roomIn(state, 'welcome').height ? spaced : paragraphs.flat();
  return { title: [{ text: headline, bold: true }], lines };
}
