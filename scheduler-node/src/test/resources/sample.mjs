// The twin of SampleWorker. Takes the URL of worker.js, the nodes, the queue and the handler's name.
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const [library, servers, queue, name] = process.argv.slice(2);
const { Worker } = await import(library);

const failures = {
  flaky: { message: 'not yet' },
  hopeless: { message: 'never', permanent: true },
  busy: { message: 'later', retryAfterMillis: 300 },
};

async function act(task, { signal, progress }) {
  console.log(`start ${task.firingId} ${task.attempt}`);
  const order = task.payload.toString();
  if (task.attempt === 1 && order in failures) throw failures[order];
  if (task.attempt === 1 && order.startsWith('await ')) {
    progress('halfway');
    while (!signal.aborted && !existsSync(order.slice('await '.length))) await sleep(50);
    if (signal.aborted) {
      await sleep(300);
      console.log(`cleaned up ${task.firingId}`);
    }
  }
  return `${task.schedule} did ${order}`;
}

const worker = new Worker({ servers: servers.split(','), queue, handlers: { [name]: act } });
process.once('SIGTERM', () => {
  worker.close().then(() => process.exit());
  console.log('is draining');
});
console.log('ready');
