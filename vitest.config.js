import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.js'],
    // These need Redis, Chromium or a package registry, and have commands of their own.
    exclude: ['test/{cluster,browser,package}/**'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
