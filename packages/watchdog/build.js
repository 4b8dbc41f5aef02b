import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { bundle } from '../../scripts/bundle.js';

const tsc = fileURLToPath(import.meta.resolve('typescript/bin/tsc'));

await bundle('src/index.ts');
execFileSync(process.execPath, [tsc, '--project', 'tsconfig.build.json'], { stdio: 'inherit' });
