// Our families in the terms of jstat and stdlib, which are loaded from the working directory.
import { createRequire } from 'node:module';
import { join } from 'node:path';

const require = createRequire(join(process.cwd(), 'package.json'));
const jStat = require('jstat');

/** From our parameters, in order, to a library's name for the family and its arguments. */
const same = (...names) => Object.fromEntries(names.map((name) => [name, (...params) => [name, ...params]]));
const SHARED = {
  ...same('normal', 'lognormal', 'exponential', 'beta', 'uniform', 'cauchy', 'laplace', 'binomial', 'poisson'),
  inverseGamma: (shape, scale) => ['invgamma', shape, scale],
};
const JSTAT = {
  ...SHARED,
  ...same('pareto'),
  gamma: (shape, rate) => ['gamma', shape, 1 / rate],
  weibull: (shape, scale) => ['weibull', scale, shape],
};
const STDLIB = {
  ...SHARED,
  ...same('gamma', 'weibull', 'logistic', 'gumbel', 'rayleigh', 'bernoulli', 'geometric'),
  pareto: (scale, shape) => ['pareto1', shape, scale],
  negativeBinomial: (size, mean) => ['negativeBinomial', size, size / (size + mean)],
};

/** A library has the standard t alone. */
function shifted({ cdf, quantile, sample }, location, scale) {
  return {
    cdf: (x) => cdf((x - location) / scale),
    quantile: (p) => location + scale * quantile(p),
    sample: () => location + scale * sample(),
  };
}

function fromJstat(name, a, b) {
  const { cdf, inv, sample } = jStat[name];
  return {
    cdf: (x) => cdf(x, a, b),
    quantile: inv && ((p) => inv(p, a, b)),
    sample: sample && (() => jStat[name].sample(a, b)),
  };
}

/** A factory checks the parameters and does its set-up once, which is stdlib's fastest way. */
function fromStdlib(name, ...params) {
  const { cdf, quantile } = require('@stdlib/stats-base-dists')[name];
  return {
    cdf: cdf.factory(...params),
    quantile: quantile.factory(...params),
    sample: require('@stdlib/random-base')[name].factory(...params, { seed: 1 }),
  };
}

/** As in by-hand.js: for each family, from its parameters to functions of one value. */
function distributions(table, from, t) {
  const entries = Object.entries(table).map(([family, convert]) => [
    family,
    (params) => from(...convert(...Object.values(params))),
  ]);
  return {
    ...Object.fromEntries(entries),
    studentT: ({ location, scale, df }) => shifted(from(t, df), location, scale),
  };
}

export const stdlib = { distributions: distributions(STDLIB, fromStdlib, 't'), fits: {} };

/** jstat has no fits but those that a mean and a standard deviation give. */
export const jstat = {
  distributions: distributions(JSTAT, fromJstat, 'studentt'),
  fits: {
    normal: (x) => ({ mean: jStat.mean(x), sd: jStat.stdev(x) }),
    exponential: (x) => ({ rate: 1 / jStat.mean(x) }),
    poisson: (x) => ({ lambda: jStat.mean(x) }),
  },
};
