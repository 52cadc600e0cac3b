export type { Connection, QueueOptions } from './connect.js';
export { simulateOnQueue, type SubmitOptions } from './submit.js';
export { runWorker, type WorkerOptions } from './worker.js';
