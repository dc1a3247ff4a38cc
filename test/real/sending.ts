import assert from 'node:assert/strict';
import type { Fleet } from '../rig/fleet.ts';
import type { RealAgent } from './agent.ts';
import type { Launched } from './launch.ts';

/** Time for an agent to write its record, and for readback to look at it. */
const GOOD_TIME_MS = 2000;

/** `readback send`, `receipt` and `wait`, for one running agent. */
export function sendingTo(fleet: Fleet, agent: RealAgent, pane: Launched) {
  async function receiptOf(args: string[], input?: string) {
    const { exitCode, json, stderr } = await fleet.readback([...args, '--json'], { input });
    assert.equal(json.length, 1, stderr);
    return { ...json[0], exitCode };
  }

  const receipt = (id: string, ...flags: string[]) => receiptOf(['receipt', id, ...flags]);

  /**
   * An agent goes on loading after it has echoed its first prompt, and no sign tells of that beforehand. On a
   * busy machine `send` is then right to say `no-record`, and the receipt must settle later. If the model
   * had the text in good time, `send` has no such excuse, and its result stands.
   */
  async function send(text: string, ...flags: string[]) {
    const sent = await receiptOf(['send', pane.name, ...flags], text);
    if (sent.reason !== 'no-record') return sent;
    const wasHeard = pane.model.heardBetween(text.trim(), sent.createdAt, sent.updatedAt - GOOD_TIME_MS);
    return wasHeard && !agent.recordsLate ? sent : receipt(sent.id, '--wait', '2m');
  }

  /** An agent also looks idle between taking a message and drawing its turn, so the screen alone cannot tell. */
  async function finishesTurn() {
    const { exitCode, stdout, stderr } = await fleet.readback(['wait', pane.name, '--timeout', '2m']);
    assert.equal(exitCode, 0, stdout + stderr);
  }

  return { send, receipt, finishesTurn };
}
