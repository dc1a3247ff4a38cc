import { expect, onTestFinished, test } from 'vitest';
import { Ledger } from '../../src/ledger/ledger.ts';
import { openDeck } from '../deck/driver.ts';
import { connect } from '../mcp/client.ts';
import type { Fleet } from '../rig/fleet.ts';
import { send } from '../rig/mail.ts';
import { lacksSshd, startHosts } from './sshd.ts';

/** Records on a host what its own look at the pane would. */
function failLastTurn({ env }: Fleet, detail: string) {
  const { db, messages } = new Ledger(env.READBACK_HOME);
  onTestFinished(() => db.close());
  messages.apply(messages.log({}).at(-1).id, { type: 'turn-failed', at: Date.now(), detail });
}

test.skipIf(lacksSshd)(
  "a turn that fails on a host after the green shows in MCP's receipt, and unasked in the deck",
  async () => {
    const { here, there } = await startHosts({ shared: true });
    await there.standIn('web', 'claude');
    const { call } = await connect(here);
    const { id, outcome } = await send(here, 'build1:web', 'First');
    expect(outcome).toBe('unknown');

    failLastTurn(there, 'Compaction failed');
    expect((await call('receipt', { id })).data).toMatchObject({
      summary: expect.stringContaining('Delivered to build1:web, but its turn FAILED: Compaction failed.'),
      status: 'delivered',
      outcome: 'failed',
    });

    const deck = await openDeck(here);
    await there.readback(['wait', 'web']);
    await send(here, 'build1:web', 'Second');
    failLastTurn(there, 'Out of credit');
    await deck.shows(/delivered +failed.*Second/);
    await deck.shows('its turn failed: Out of credit');
  },
);
