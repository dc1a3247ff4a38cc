import { claude } from './claude.ts';
import type { HeavySetUp } from './set-up.ts';

export const HEAVY_SET_UPS: HeavySetUp[] = [...claude];
