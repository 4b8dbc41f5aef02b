import { bundle } from '../../scripts/bundle.js';

await bundle('src/main.ts');
