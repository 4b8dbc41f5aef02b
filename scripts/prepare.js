// npm also runs `prepare` where the build tools are absent, as in `npm ci --omit=dev`.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';

if (existsSync('node_modules/nx')) {
  process.exitCode = spawnSync('npm run build', { shell: true, stdio: 'inherit' }).status ?? 1;
} else {
  console.warn('runledger: the build tools are not installed, so nothing was built.');
}
