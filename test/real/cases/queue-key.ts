import { expect, test } from 'vitest';
import { profileOf } from '../../rig/profiles.ts';
import type { RealAgent } from '../agent.ts';
import { ORDERS, queueKeyAnswers } from '../dialog.ts';
import type { Borrow } from '../session.ts';

export function queueKey(agent: RealAgent, borrow: Borrow) {
  const queuesByDefault = agent.signs.dialog && profileOf(agent.kind).input.ifBusy === 'queue';

  test.runIf(queuesByDefault).each(ORDERS)('its queue key does not answer a dialog: %s', async (order) => {
    expect(await queueKeyAnswers(await borrow({ disturbs: true }), order)).toBe(false);
  });
}
