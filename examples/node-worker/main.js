// Usage: node main.js [HOST:PORT,…] [QUEUE]
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from './worker.js';

const [servers = '127.0.0.1:7420', queue = 'node'] = process.argv.slice(2);

const worker = new Worker({
  servers: servers.split(','),
  queue,
  handlers: {
    greet: (task) => `Hello, ${task.payload}`,

    // Counts as many seconds as the payload says.
    async count(task, { signal, progress }) {
      const seconds = Number(task.payload);
      if (!Number.isInteger(seconds)) {
        throw Object.assign(new Error('the payload must be a number of seconds'), { permanent: true });
      }
      for (let second = 0; second < seconds; second++) {
        progress(`${second} of ${seconds}`);
        await sleep(1000, undefined, { signal });
      }
      return `counted to ${seconds}`;
    },
  },
});

for (const signal of ['SIGINT', 'SIGTERM']) {
  process.once(signal, () => worker.close().then(() => process.exit()));
}
