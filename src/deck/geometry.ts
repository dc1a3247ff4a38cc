export interface Size {
  width: number;
  height: number;
}

/** Cells from the top left corner, which is 0, 0. */
export interface Point {
  x: number;
  y: number;
}

export type Rect = Point & Size;

/** If `least` is above `most`, as in a small terminal, `most` wins, so that the panel still fits. */
export function clamp(value: number, least: number, most: number): number {
  return Math.min(Math.max(value, least), most);
}

/** The size of a panel inside its border. */
export function inside({ width, height }: Size): Size {
  return { width: Math.max(width - 2, 0), height: Math.max(height - 2, 0) };
}

/** A panel's text starts after its border and a space, and ends as far from its right edge. */
export const TEXT_INSET = 2;

export function textWidth(panel: Size): number {
  return Math.max(panel.width - 2 * TEXT_INSET, 1);
}

/** The first of `height` rows to show, out of `count`, so that row `focus` is as near the middle as it can be. */
export function scrollTo(focus: number, count: number, height: number): number {
  return clamp(focus - Math.floor(height / 2), 0, Math.max(count - height, 0));
}

export function contains({ x, y, width, height }: Rect, point: Point): boolean {
  return point.x >= x && point.x < x + width && point.y >= y && point.y < y + height;
}

/** The item `by` places from the current one, stopping at the ends. With no current one, counts from the top. */
export function step<Item>(items: Item[], isCurrent: (item: Item) => boolean, by: number): Item | undefined {
  return items[clamp(items.findIndex(isCurrent) + by, 0, items.length - 1)];
}
