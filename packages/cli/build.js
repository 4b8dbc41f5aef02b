// Most dependencies are inlined, because finding and reading their thousands of files would take
// half of each start. They stay in package.json's `dependencies`, where `npm audit` looks for them.
import { bundle } from '../../scripts/bundle.js';

const INSTALLED = [
  // The database drivers load native code.
  'libsql',
  'pg',
  // Users may update the zone rules without a new release.
  'moment-timezone',
  // These are large, and loaded only when they are used.
  '@graphql-yoga/render-graphiql',
  'nodemailer',
];

/** knex would load these for other databases. They are not installed. */
const UNUSED_DRIVERS = [
  ...['better-sqlite3', 'mariadb', 'mysql', 'mysql2', 'oracledb'],
  ...['pg-query-stream', 'sqlite3', 'tedious'],
];

await bundle('src/main.ts', {
  external: [...INSTALLED, ...UNUSED_DRIVERS],
  // A package's ES modules let the bundler leave out what is not used.
  mainFields: ['module', 'main'],
  // Outside production mode, graphql-js looks for a duplicate copy of itself on every type check,
  // and Yoga may put the details of an internal error in its response.
  define: {
    'process.env.NODE_ENV': '"production"',
    'globalThis.process.env.NODE_ENV': '"production"',
  },
  // The inlined CommonJS packages call `require`, which an ES module does not have.
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
});
