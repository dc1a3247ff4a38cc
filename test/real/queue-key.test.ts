import { describe, expect, test } from 'vitest';
import { profileOf } from '../../src/agents/profiles.ts';
import { REAL_AGENTS } from './agents.ts';
import { ORDERS, queueKeyAnswers } from './dialog.ts';
import { shareSession } from './session.ts';

const QUEUE_BY_DEFAULT = REAL_AGENTS.filter(
  ({ kind, signs }) => signs.dialog && profileOf(kind).input.ifBusy === 'queue',
);

describe.each(QUEUE_BY_DEFAULT)('$kind $version queues by default', (agent) => {
  const borrow = shareSession(agent);

  test.each(ORDERS)('its queue key does not answer a dialog: %s', async (order) => {
    expect(await queueKeyAnswers(await borrow({ spoils: true }), order)).toBe(false);
  });
});
