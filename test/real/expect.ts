import { expect } from 'vitest';
import type { Session } from './session.ts';

/** Green, and the model has it once by the time that the agent is at rest again. */
export async function expectDelivery(
  { send, model, finishesTurn }: Session,
  text: string,
  ...flags: string[]
) {
  const receipt = await send(text, ...flags);
  expect(receipt, JSON.stringify(receipt)).toMatchObject({ status: 'delivered', exitCode: 0 });
  await expect.poll(() => model.copiesOf(text)).toBeGreaterThan(0);
  await finishesTurn();
  expect(model.copiesOf(text)).toBe(1);
}

/** Readable in the inbox, and tmux wrote nothing to any pane. */
export async function expectInbox({ fleet, send, model }: Session, text: string) {
  const writes = await fleet.countWrites();
  const receipt = await send(text, '--if-busy', 'queue');
  expect(receipt, JSON.stringify(receipt)).toMatchObject({ status: 'inbox', typed: false, exitCode: 4 });
  expect(await writes()).toBe(0);
  expect(model.copiesOf(text)).toBe(0);
  expect((await fleet.readback(['read', receipt.id])).stdout).toContain(text);
  // A later `--wait` would type it.
  await fleet.readback(['cancel', receipt.id]);
}
