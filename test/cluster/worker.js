// A worker in a process of its own. It prints the id of each job that it finishes.
import { runWorker } from 'thetahat/bullmq';

const [connection, queue, workers = 1] = process.argv.slice(2);
const stop = new AbortController();
process.once('SIGTERM', () => stop.abort());
await runWorker({
  connection,
  queue,
  workers: Number(workers),
  lockDuration: 1000,
  signal: stop.signal,
  onReady: () => console.log('ready'),
  onJob: (id) => console.log(id),
});
