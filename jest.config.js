export default {
  roots: ['<rootDir>/packages', '<rootDir>/test'],
  testMatch: ['**/*.test.ts'],
  modulePathIgnorePatterns: ['/dist/'],
  extensionsToTreatAsEsm: ['.ts'],
  transform: {
    '\\.ts$': ['@swc/jest', { jsc: { parser: { syntax: 'typescript' }, target: 'es2022' } }],
  },
  moduleNameMapper: {
    '^@runledger/(sdk|watchdog)$': '<rootDir>/packages/$1/src/index.ts',
    '^@runledger/sdk/([a-z-]+)$': '<rootDir>/packages/sdk/src/$1.ts',
  },
  globalSetup: '<rootDir>/test/announce-skips.js',
  testTimeout: 60_000,
};
