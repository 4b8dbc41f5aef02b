// Bundles the simulation with the product's source, which starts sooner and runs faster than a loader.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import product from '../../package.json' with { type: 'json' };

const outdir = join(import.meta.dirname, 'dist', String(process.pid));
process.on('exit', () => rmSync(outdir, { recursive: true, force: true }));

await build({
  absWorkingDir: import.meta.dirname,
  entryPoints: { 'take-over': 'world/take-over.ts', campaign: 'campaign.ts' },
  outdir,
  format: 'esm',
  bundle: true,
  splitting: true,
  platform: 'node',
  external: Object.keys(product.dependencies),
});

process.env.NODE_ENV = 'production';

// In this order, since some libraries keep the timers that they find when they load.
for (const name of ['take-over.js', 'campaign.js'])
  await import(pathToFileURL(join(outdir, name)).href);
