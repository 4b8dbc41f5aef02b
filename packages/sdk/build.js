// Builds dist/esm and dist/cjs: a bundle for each entry, with the declarations beside it.
import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
const { dependencies, peerDependencies } = manifest;
const entries = Object.values(manifest.exports)
  .filter((target) => target.import)
  .map((target) => `src/${basename(target.import, '.js')}.ts`);
const tsc = fileURLToPath(import.meta.resolve('typescript/bin/tsc'));
const declarationsOnly = ['--noEmit', 'false', '--declaration', '--emitDeclarationOnly'];

/**
 * The entries share one file of error classes, so that `instanceof` holds across them.
 * @type {import('esbuild').Plugin}
 */
const sharedErrors = {
  name: 'shared-errors',
  setup(bundler) {
    bundler.onResolve({ filter: /^[./]+\/errors\.ts$/ }, () => ({
      path: './errors.js',
      external: true,
    }));
  },
};

rmSync('dist', { recursive: true, force: true });

execFileSync(
  process.execPath,
  [tsc, ...declarationsOnly, '--rootDir', 'src', '--outDir', 'dist/esm'],
  { stdio: 'inherit' },
);
cpSync('dist/esm', 'dist/cjs', { recursive: true });
writeFileSync('dist/cjs/package.json', '{ "type": "commonjs" }\n');

for (const format of /** @type {const} */ (['esm', 'cjs'])) {
  await build({
    entryPoints: [...entries, 'src/errors.ts'],
    outdir: `dist/${format}`,
    format,
    bundle: true,
    platform: 'node',
    target: 'node20.19',
    external: Object.keys({ ...dependencies, ...peerDependencies }),
    plugins: [sharedErrors],
  });
}
