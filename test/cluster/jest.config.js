import base from '../../jest.config.js';

/** @type {import('jest').Config} */
export default {
  rootDir: '../..',
  roots: base.roots,
  transform: base.transform,
  transformIgnorePatterns: base.transformIgnorePatterns,
  moduleNameMapper: base.moduleNameMapper,
  testMatch: ['<rootDir>/test/cluster/**/*.test.ts'],
  globalSetup: '<rootDir>/test/cluster/start.ts',
  globalTeardown: '<rootDir>/test/cluster/stop.ts',
  // The tests share one cluster.
  maxWorkers: 1,
  testTimeout: 60_000,
};
