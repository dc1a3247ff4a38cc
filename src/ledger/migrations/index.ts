import { FORMAT_1 } from './format-1.ts';
import { toFormat2 } from './format-2.ts';
import { toFormat3 } from './format-3.ts';
import type { Sql } from './migration.ts';

/** Migration N takes a ledger from format N to N + 1. Once one is released it never changes: add the next. */
export const MIGRATIONS: readonly (string | ((db: Sql) => void))[] = [FORMAT_1, toFormat2, toFormat3];
