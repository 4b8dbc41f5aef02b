import { readFileSync, rmSync } from 'node:fs';
import { build } from 'esbuild';

const { dependencies } = JSON.parse(
  readFileSync(new URL('../package.json', import.meta.url), 'utf8'),
);

/** Bundles into ./dist. Workspaces are inlined; the product's dependencies stay imports. */
export async function bundle(entryPoint) {
  rmSync('dist', { recursive: true, force: true });
  await build({
    entryPoints: [entryPoint],
    outdir: 'dist',
    format: 'esm',
    bundle: true,
    splitting: true,
    platform: 'node',
    target: 'node20.19',
    external: Object.keys(dependencies),
  });
}
