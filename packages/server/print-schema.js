import { writeFileSync } from 'node:fs';
import { printSdl } from './src/graphql/schema/index.ts';

writeFileSync(new URL('schema.graphql', import.meta.url), printSdl());
