import { join } from 'node:path';
import { bundle, declare, ROOT } from './bundle.ts';

const dist = join(ROOT, 'dist');
await bundle(dist);
await declare(dist);
