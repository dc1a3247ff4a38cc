import type { Session } from './open-session.ts';

let replies = 0;

/** Has the agent write more than a screenful. The number tells this reply from one that is still on screen. */
export async function fillScreen({ agent, prompt, pane, finishesTurn }: Session) {
  const number = ++replies;
  await prompt(`LONGREPLY no${number}, please`);
  // Grok may rest at the start of a reply that came fast. Where no mark shows a scroll, the end's going must.
  const line = agent.signs.scrolled === 'unmarked' || agent.hidesScrollbar ? '80' : '\\d\\d';
  await pane.shows(new RegExp(`Line ${line} of the reply no${number}\\.`));
  await finishesTurn();
}
