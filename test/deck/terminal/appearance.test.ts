import { expect, test } from 'vitest';
import { adapt } from '../../../src/deck/terminal/appearance.ts';

const FRAME = '╭─▸ ✓ café 文書 ✅';
const ASCII = '+-> + café 文書 ✅';

test.each([
  [{}, FRAME],
  [{ LANG: 'en_GB.utf8' }, FRAME],
  [{ LANG: 'en_GB.UTF-8', LC_ALL: 'C' }, ASCII],
  [{ LANG: 'de_DE.ISO-8859-1' }, ASCII],
  [{ LANG: 'C.UTF-8', READBACK_ASCII: '1' }, ASCII],
  [{ LANG: 'C', READBACK_ASCII: '0' }, FRAME],
])('under %j the frame is %s', (env, drawn) => {
  expect(adapt(FRAME, env)).toBe(drawn);
});
