import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';

const { dependencies } = JSON.parse(
  readFileSync(new URL('../package.json', import.meta.url), 'utf8'),
);

/**
 * Bundles into ./dist. Workspaces are inlined. The product's dependencies stay imports, unless
 * `options` has another `external`.
 *
 * @param {string} entryPoint
 * @param {import('esbuild').BuildOptions} [options]
 */
export async function bundle(entryPoint, options) {
  rmSync('dist', { recursive: true, force: true });
  const { metafile } = await build({
    entryPoints: [entryPoint],
    outdir: 'dist',
    format: 'esm',
    bundle: true,
    splitting: true,
    platform: 'node',
    target: 'node20.19',
    external: Object.keys(dependencies),
    ...options,
    metafile: true,
  });
  for (const file of Object.keys(metafile.outputs)) escapeNonAscii(file);
  writeLicences(Object.keys(metafile.inputs));
}

/**
 * V8 keeps a module's source in memory, at twice the size if any character needs two bytes. esbuild
 * leaves such characters in comments and regular expressions.
 */
function escapeNonAscii(file) {
  const escape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  writeFileSync(file, readFileSync(file, 'utf8').replace(/[\u0080-\uffff]/g, escape));
}

/** Lists the version and the licence of each package that was inlined. */
function writeLicences(inputs) {
  const folders = inputs.flatMap((path) => /.*node_modules\/(?:@.+?\/)?[^/]+/.exec(path) ?? []);
  const notices = [...new Set(folders)].sort().map((folder) => {
    const read = (file) => readFileSync(join(folder, file), 'utf8').trim();
    const { name, version, license } = JSON.parse(read('package.json'));
    const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
    return [`# ${name} ${version} (${license})`, ...files.map(read)].join('\n\n');
  });
  if (notices.length > 0) writeFileSync('dist/LICENCES.txt', `${notices.join('\n\n')}\n`);
}
