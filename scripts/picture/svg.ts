import type { Point, Size } from '../../src/deck/geometry.ts';
import { parseRows, type Span } from '../../src/system/ansi/rows.ts';
import { widthOf } from '../../src/system/ansi/width.ts';
import { CELL, shapeOf } from './shapes.ts';
import { resolve, type Theme } from './themes.ts';

export interface Capture extends Size {
  ansi: string;
  cursor: Point | null;
}

const MARGIN = 12;
const BASELINE = 15;
const FONTS = "ui-monospace,SFMono-Regular,Menlo,Consolas,'DejaVu Sans Mono',monospace";

const segmenter = new Intl.Segmenter();

function escapeXml(text: string): string {
  return text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Every glyph is centred on its own cell, so the columns line up whatever the reader's font. */
function drawSpan({ text, style }: Span, { x: left, y }: Point, theme: Theme): string {
  const foreground = style.fg === null ? theme.foreground : resolve(style.fg, theme);
  const background = style.bg === null ? theme.background : resolve(style.bg, theme);
  const [ink, paper] = style.inverse ? [background, foreground] : [foreground, background];

  const drawn = { stroke: '', fill: '', glyphs: '' };
  let x = left;
  for (const { segment } of segmenter.segment(text)) {
    const shape = shapeOf(segment);
    const width = widthOf(segment) * CELL.width;
    if (shape) drawn[shape.paint] += `M${x} ${y}${shape.path}`;
    else if (segment !== ' ') drawn.glyphs += `<tspan x="${x + width / 2}">${escapeXml(segment)}</tspan>`;
    x += width;
  }
  if (style.underline) drawn.stroke += `M${left} ${y + BASELINE + 2.5}H${x}`;

  const dim = style.dim ? ' opacity=".6"' : '';
  const font = `${style.bold ? ' font-weight="bold"' : ''}${style.italic ? ' font-style="italic"' : ''}`;
  return [
    paper === theme.background
      ? ''
      : `<path d="M${left} ${y}H${x}v${CELL.height}H${left}z" fill="${paper}"/>`,
    drawn.stroke && `<path d="${drawn.stroke}" fill="none" stroke="${ink}"${dim}/>`,
    drawn.fill && `<path d="${drawn.fill}" fill="${ink}"${dim}/>`,
    drawn.glyphs && `<text y="${y + BASELINE}" fill="${ink}"${font}${dim}>${drawn.glyphs}</text>`,
  ].join('');
}

function drawRow(spans: Span[], y: number, theme: Theme): string {
  let column = 0;
  let svg = '';
  for (const span of spans) {
    svg += drawSpan(span, { x: column * CELL.width, y: y * CELL.height }, theme);
    column += widthOf(span.text);
  }
  return svg;
}

function drawCursor({ x, y }: Point, { foreground }: Theme): string {
  return `<path d="M${x * CELL.width + 1} ${y * CELL.height + 1}v${CELL.height - 2}" stroke="${foreground}" stroke-width="2"/>`;
}

function drawWindow(capture: Capture, top: number, theme: Theme): string[] {
  const { width, height } = pixelsOf(capture);
  return [
    `<rect x=".5" y="${top + 0.5}" width="${width - 1}" height="${height - 1}" rx="8" fill="${theme.background}" stroke="${theme.border}"/>`,
    `<g transform="translate(${MARGIN} ${top + MARGIN})" font-family="${FONTS}" font-size="15" text-anchor="middle">`,
    ...parseRows(capture.ansi).map(({ spans }, y) => drawRow(spans, y, theme)),
    ...(capture.cursor ? [drawCursor(capture.cursor, theme)] : []),
    '</g>',
  ];
}

function pixelsOf({ width, height }: Size): Size {
  return { width: width * CELL.width + 2 * MARGIN, height: height * CELL.height + 2 * MARGIN };
}

/** A window for each capture, one below another. */
export function toSvg(captures: Capture[], theme: Theme): string {
  let bottom = -MARGIN;
  const windows = captures.flatMap((capture) => {
    const top = bottom + MARGIN;
    bottom = top + pixelsOf(capture).height;
    return drawWindow(capture, top, theme);
  });
  const width = Math.max(...captures.map((capture) => pixelsOf(capture).width));
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${bottom}" viewBox="0 0 ${width} ${bottom}">`,
    '<title>The readback deck</title>',
    ...windows,
    '</svg>\n',
  ].join('\n');
}
