import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { bundle } from './bundle.ts';
import { declare } from './declare.ts';
import { ROOT } from './esbuild.ts';
import { noticesFor } from './notices.ts';

const dist = join(ROOT, 'dist');
const bundled = await bundle(dist);
await writeFile(join(dist, 'THIRD-PARTY-NOTICES.txt'), await noticesFor(bundled));
await declare(dist);
