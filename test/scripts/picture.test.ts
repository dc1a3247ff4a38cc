import { expect, test } from 'vitest';
import { leaksIn } from '../../scripts/picture/scene.ts';
import { toSvg } from '../../scripts/picture/svg.ts';
import { DARK } from '../../scripts/picture/themes.ts';
import { operatorName } from '../../src/fleet/caller.ts';

test('each glyph is centred on its own cells, escaped and coloured, and a border is a path', () => {
  const svg = toSvg([{ ansi: '│文 \x1b[38;5;196m<\n', width: 5, height: 1, cursor: null }], DARK);
  expect(svg).toContain('<path d="M0 0m4.5 0v20"');
  expect(svg).toContain('<tspan x="18">文</tspan>');
  expect(svg).toContain('fill="#ff0000"><tspan x="40.5">&#60;</tspan>');
});

test("the user's name and paths outside the demo count as leaks", () => {
  const screen = `│from ${operatorName()}│/home/me/shop / filter /tmp/readback-demo-x/state/readback`;
  expect(leaksIn(screen)).toEqual([operatorName(), '/home/me/shop']);
});
