import { writeFileSync } from 'node:fs';
import { format } from 'prettier';
import { jsonSchema } from './src/jobs-file/schema.ts';

const text = await format(JSON.stringify(jsonSchema(), null, 2), {
  parser: 'json',
  printWidth: 100,
});
writeFileSync(new URL('../../jobs.schema.json', import.meta.url), text);
