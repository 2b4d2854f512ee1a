// Schedules a greeting for a second from now, and prints what the worker in main.js made of it.
// Usage: node client.js [HOST:PORT] [WHOM]
import { randomUUID } from 'node:crypto';
import { promisify } from 'node:util';
import { connect, metadata } from './connection.js';

const [server = '127.0.0.1:7420', whom = 'world'] = process.argv.slice(2);
const name = `greeting-${randomUUID()}`;
const schedules = connect('ScheduleService', server);
const history = connect('HistoryService', server);

function create() {
  const schedule = {
    name,
    timing: { expression: 'in 1s' },
    handler: { name: 'greet', queue: 'node' },
    payload: Buffer.from(whom),
  };
  // With a request id, the same request can be sent again after a timeout.
  const request = { schedule, requestId: randomUUID() };
  return promisify(schedules.createSchedule).call(schedules, request, metadata(), { deadline: Date.now() + 30_000 });
}

let created;
const watch = history.watch({ name }, metadata());
for await (const { events } of watch) {
  // The first response says that the watch has begun, so nothing after it is missed.
  created ??= await create();
  const end = events.find(({ run }) => ['RUN_STATE_SUCCEEDED', 'RUN_STATE_FAILED'].includes(run?.state))?.run;
  if (end) {
    console.log(end.state, end.message);
    process.exit(end.state === 'RUN_STATE_SUCCEEDED' ? 0 : 1);
  }
}
