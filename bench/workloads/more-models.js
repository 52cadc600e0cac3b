// What --all adds to the models: ten times the rows, 100 columns, and a factor with many levels.
import { readFileSync } from 'node:fs';

const standard = JSON.parse(readFileSync(new URL('models.json', import.meta.url), 'utf8'));
const large = standard.filter(({ n }) => n > 1e4);
const regressions = large.filter(({ kind }) => kind === 'glm');

const WIDE = Array.from({ length: 101 }, (_, j) => 0.1 * Math.cos(j));

function vary(workloads, label, change) {
  return workloads.map((workload) => ({
    ...workload,
    id: `${workload.id.replace('-2e5', '')}-${label}`,
    ...change(workload),
  }));
}

export default [
  ...vary(large, 'long', ({ n }) => ({ n: 10 * n })),
  ...vary(regressions, 'wide', () => ({ n: 5e4, coefficients: WIDE })),
  ...vary(regressions, 'levels', ({ coefficients }) => ({
    n: 5e4,
    coefficients: coefficients.slice(0, 4),
    levels: 200,
  })),
];
