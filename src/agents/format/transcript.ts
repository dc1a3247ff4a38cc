import * as z from 'zod';
import { FORMAT_NAMES } from '../transcripts/formats.ts';
import { table } from './fields.ts';

export const transcript = table({
  format: z.enum(FORMAT_NAMES).describe('The built-in reader to use.'),
});
