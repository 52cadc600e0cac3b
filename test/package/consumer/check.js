// What every kind of consumer runs: a fit whose answer is known, and a study on workers.
export async function check({ exponential, fit, simulate, simulateParallel }) {
  const spec = { truth: exponential({ rate: 2 }), n: 10, replicates: 2000, seed: 1 };
  const same = JSON.stringify(await simulateParallel(spec, { workers: 2 })) === JSON.stringify(simulate(spec));
  return `rate ${fit(exponential, [1, 2, 9]).params.rate}, workers ${same ? 'agree' : 'differ'}`;
}
