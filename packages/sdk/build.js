// Builds dist/esm and dist/cjs: one bundle each, with the declarations beside it.
import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const tsc = fileURLToPath(import.meta.resolve('typescript/bin/tsc'));
const declarationsOnly = ['--noEmit', 'false', '--declaration', '--emitDeclarationOnly'];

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
    entryPoints: ['src/index.ts'],
    outfile: `dist/${format}/index.js`,
    format,
    bundle: true,
    platform: 'node',
    target: 'node20.19',
    external: Object.keys(dependencies),
  });
}
