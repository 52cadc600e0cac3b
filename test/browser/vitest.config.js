import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: { include: ['test/browser/*.test.js'], fileParallelism: false, testTimeout: 180_000, hookTimeout: 180_000 },
});
