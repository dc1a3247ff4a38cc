import { render } from 'ink-testing-library';
import { expect, onTestFinished, test } from 'vitest';
import { CapturedRow } from '../../../components/pane/PaneScreen.tsx';
import { adapt } from '../../../src/deck/terminal/appearance.ts';
import { parseRows } from '../../../src/system/ansi/rows.ts';

const spansOf = (ansi: string) => parseRows(`${ansi}\n`)[0].spans;

function drawn(ansi: string) {
  const ink = render(<CapturedRow spans={spansOf(ansi)} />);
  onTestFinished(() => ink.unmount());
  return ink.lastFrame();
}

test('every colour and emphasis of a pane is drawn as it was captured', () => {
  const palette = Array.from({ length: 18 }, (_, n) => `\x1b[0;38;5;${n}mf\x1b[0;48;5;${n}mb`).join('');
  const ansi = `${palette}\x1b[0;1ma\x1b[0;2mb\x1b[1mc\x1b[0;3;4md\x1b[0;7;38;2;1;2;3;48;2;4;5;6me`;
  expect(spansOf(drawn(ansi))).toEqual(spansOf(ansi));
});

test.each([
  ['\x1b[1m\x1b[32ma\x1b[39m\x1b[7m\x1b[48;2;1;2;3mb\x1b[4m\x1b[104mc', '\x1b[1ma\x1b[7mb\x1b[4mc'],
  ['\x1b[0;1;38;5;7;48;2;1;2;3ma\x1b[0;7;92mb', '\x1b[0;1ma\x1b[0;7mb'],
])('under NO_COLOR, bold and inverse stay (%#)', (ansi, plain) => {
  expect(spansOf(adapt(drawn(ansi), { NO_COLOR: '1' }))).toEqual(spansOf(plain));
});
