import { expect, test } from 'vitest';
import { judge } from './judge.ts';

const request = { to: 'api', text: 'continue' };
const told = (status, id = 'a') => ({ ...request, receipt: { id, status } });
const kept = (status, more = {}) => ({
  ...request,
  id: 'a',
  status,
  listed: status !== 'delivered',
  ...more,
});
const clean = {
  sent: [told('delivered')],
  ledger: [kept('delivered')],
  received: [request],
  cut: [],
  harms: [],
};
const stump = { to: 'api', text: 'nue' };
const open = { sent: [told('inbox')], ledger: [kept('inbox')], received: [] };

test.each([
  ['a watched delivery', {}, []],
  ['a message in the inbox', open, []],
  ['a delivery that nobody saw', { ...open, ledger: [kept('unconfirmed')], received: [request] }, []],
  ['a sender killed before the record', { sent: [request], ledger: [], received: [] }, []],
  ['a green that never arrived', { received: [] }, ['falseGreens']],
  ['a green that only the sender printed', { ledger: [kept('inbox')], received: [] }, ['falseGreens']],
  [
    'two greens on one copy',
    { ledger: [kept('delivered'), kept('delivered', { id: 'b' })] },
    ['falseGreens'],
  ],
  ['a copy at the wrong agent', { received: [{ ...request, to: 'web' }] }, ['falseGreens', 'interleaved']],
  ['a text that the receiver cut', { ...open, received: [stump], cut: [stump] }, []],
  ['a text that the sender cut', { ...open, received: [stump] }, ['interleaved']],
  ['a green on a cut text', { received: [stump], cut: [stump] }, ['falseGreens']],
  ['a second copy', { received: [request, request] }, ['duplicates']],
  [
    'two texts run together',
    { ...open, received: [{ to: 'api', text: 'continuecontinue' }] },
    ['interleaved'],
  ],
  ['an id that the ledger lacks', { ...open, ledger: [] }, ['lost']],
  ['a message left sending', { ...open, ledger: [kept('sending')] }, ['lost']],
  ['an open message that is not listed', { ...open, ledger: [kept('inbox', { listed: false })] }, ['lost']],
  ['a text that has gone', { ...open, sent: [request], ledger: [kept('inbox', { text: '' })] }, ['lost']],
  ['an answered dialog', { harms: [{ to: 'api', text: 'dialog-answered' }] }, ['harmed']],
])('judges %s', (_, changes, expected) => {
  const violations = judge({ ...clean, ...changes });
  expect(Object.keys(violations).filter((name) => violations[name].length > 0)).toEqual(expected);
});
