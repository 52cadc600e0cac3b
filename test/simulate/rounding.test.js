import { bernoulli, simulate, vonMises } from 'thetahat';
import { expect, test } from 'vitest';
import { expectClose } from '../support/reference.js';

test('an angle beside the cut behaves as one at 0 does', () => {
  const [atCut, atZero] = [3.1, 0].map(
    (location) =>
      simulate({ truth: vonMises({ location, concentration: 2 }), n: 50, replicates: 2000, seed: 1 }).rows[0],
  );
  expectClose(atCut.mse, atZero.mse, 1e-9);
  expect(atCut.coverage).toBe(atZero.coverage);
});

test('an error of exactly epsilon does not exceed it', () => {
  const [row] = simulate({ truth: bernoulli({ p: 0.3 }), n: 10, epsilon: 0.1, replicates: 1e5, seed: 1 }).rows;
  // P(|X − 3| > 1) for a binomial(10, 0.3).
  expectClose(row.exceedance, 0.29958, 4, row.mcse.exceedance);
});
