// Bundles the simulation with the product's source, and runs it. A bundle starts and runs faster
// than a TypeScript loader.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import product from '../../package.json' with { type: 'json' };

const outdir = join(import.meta.dirname, 'dist', String(process.pid));
process.on('exit', () => rmSync(outdir, { recursive: true, force: true }));

/** Gives the store the simulation's database in place of its own. */
const replaceDriver = {
  name: 'replace-driver',
  /** @param {import('esbuild').PluginBuild} bundler */
  setup(bundler) {
    bundler.onResolve({ filter: /\/(connect|migrate|sqlite)\.ts$/ }, ({ importer }) =>
      importer.endsWith(join('store', 'store.ts'))
        ? { path: join(import.meta.dirname, 'stand-ins', 'driver.ts') }
        : undefined,
    );
  },
};

await build({
  absWorkingDir: import.meta.dirname,
  entryPoints: { 'patch-globals': 'world/patch-globals.ts', main: 'main.ts' },
  outdir,
  format: 'esm',
  bundle: true,
  splitting: true,
  platform: 'node',
  // These packages export their builds, which may be older than their source.
  alias: {
    '@runledger/sdk': '../../packages/sdk/src/index.ts',
    '@runledger/watchdog': '../../packages/watchdog/src/index.ts',
  },
  plugins: [replaceDriver],
  external: Object.keys(product.dependencies),
});

process.env.NODE_ENV = 'production';

// The globals are patched first, because some libraries capture the timer functions when they load.
for (const name of ['patch-globals.js', 'main.js'])
  await import(pathToFileURL(join(outdir, name)).href);
