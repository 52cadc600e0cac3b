/** BullMQ is an optional peer, which only a queue needs. */
export function loadQueue(): Promise<typeof import('../../bullmq/index.js')> {
  return import('../../bullmq/index.js').catch((error) => {
    if (!error.code?.endsWith('MODULE_NOT_FOUND')) throw error;
    throw new Error('A queue needs two more packages. Install them beside thetahat: npm install bullmq ioredis');
  });
}
