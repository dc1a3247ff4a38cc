import { setTimeout as sleep } from 'node:timers/promises';
import { parseFrame } from '../../src/agents/frame-file.ts';
import { stripControls } from '../../src/system/text.ts';
import { classify, profileOf } from '../rig/profiles.ts';
import { realAgent } from './agents.ts';
import type { Launched } from './launch.ts';
import { until } from './wait.ts';

/** A person pastes a text and presses Enter. It may never reach the model. */
export async function submit(pane: Launched, text: string, timeoutMs?: number) {
  await pane.paste(text);
  await pane.shows(text.trim(), timeoutMs);
  await sleep(profileOf(pane.kind).input.pauseMs);
  await pane.press('Enter');
  if (realAgent(pane.kind).addsLineOnEarlyEnter && (await resultOfEnter(pane, text.trim())) === 'new line')
    await pane.press('Enter');
}

function resultOfEnter(pane: Launched, text: string) {
  return until(`${pane.name} to act on its Enter`, async () => {
    const frame = parseFrame(JSON.stringify(await pane.frame()));
    const { state, draft } = classify(frame);
    // The box is out of sight while it is redrawn with one more row.
    if (draft === null && (state === 'unknown' || state === 'starting')) return false;
    if (!draft?.includes(text)) return 'taken';
    const { cursor_x: x, cursor_y: y } = frame.pane;
    const [above = '', row = ''] = frame.ansi
      .split('\n')
      .slice(y - 1)
      .map(stripControls);
    return x > 0 && above.includes(text) && row.trim() === '' && 'new line';
  });
}
