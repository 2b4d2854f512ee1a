// The worker's side of belfry.v1.WorkerService. The numbers are the rules in worker_service.proto.
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import grpc from '@grpc/grpc-js';
import { connect, metadata } from './connection.js';

const clock = () => Math.floor(performance.now());
// Going through bytes replaces half a surrogate pair, which protobuf would refuse.
const capped = (text) => Buffer.from(String(text).slice(0, 1024)).toString();

/**
 * Runs handlers of the form `async (task, { signal, progress }) => result`. A handler fails by
 * throwing; the error may have `permanent: true` or `retryAfterMillis`.
 */
export class Worker {
  #kept = new Map(); // token → the latest report
  #changed = new Set(); // tokens whose latest report is still to be sent
  #running = new Map(); // token → AbortController
  #leaseUntil = 0;
  #draining = false;
  #node = -1;
  #handlers;
  #hello;
  #nodes;
  #stream;
  #heardAt;
  #lastError;
  #timer;

  constructor({ servers, namespace, queue, concurrency, handlers }) {
    this.#handlers = handlers;
    this.#hello = { name: hostname().slice(0, 100), namespace, queue, concurrency, handlers: Object.keys(handlers) };
    this.#nodes = servers.map((server) => connect('WorkerService', server));
    this.#timer = setInterval(() => this.#tick(), 250);
    this.#connect();
  }

  /** Takes no more tasks, lets the handlers go on for a while, and sends the last reports. */
  async close(drainMillis = 20_000) {
    this.#draining = true;
    this.#send();
    await this.#waitUntilEmpty(this.#running, drainMillis);
    this.#stopAll('the worker shut down');
    await this.#waitUntilEmpty(this.#kept, 5000);
    clearInterval(this.#timer);
    this.#disconnect();
    this.#nodes.forEach((node) => node.close());
  }

  #connect() {
    this.#node = (this.#node + 1) % this.#nodes.length;
    const stream = this.#nodes[this.#node].work(metadata());
    const lost = (error) => {
      if (this.#stream !== stream) return;
      this.#disconnect();
      if (error?.code === grpc.status.INVALID_ARGUMENT) throw error;
      if (error && error.code !== this.#lastError) console.error(`reconnecting after ${error.message}`);
      this.#lastError = error?.code;
    };
    stream.on('data', (response) => this.#stream === stream && this.#take(response));
    stream.on('error', lost).on('end', lost);
    this.#stream = stream;
    this.#heardAt = clock();
    this.#changed = new Set(this.#kept.keys()); // 2
    this.#send(this.#hello);
  }

  #disconnect() {
    const stream = this.#stream;
    this.#stream = undefined;
    stream?.cancel();
  }

  #tick() {
    this.#checkLease();
    if (clock() - this.#heardAt > 4000) this.#disconnect(); // 4
    if (this.#stream) this.#send(); // 3
    else this.#connect();
  }

  #send(hello) {
    const reports = [...this.#changed].flatMap((token) => this.#kept.get(token) ?? []);
    this.#changed.clear();
    this.#stream?.write({ hello, reports, clockMillis: clock(), draining: this.#draining });
  }

  #report(token, state, message = '', more = {}) {
    this.#kept.set(token, { token, state: `TASK_STATE_${state}`, message: capped(message), ...more }); // 1
    if (this.#changed.size === 0) setImmediate(() => this.#send());
    this.#changed.add(token);
  }

  #take({ leaseUntilMillis, reserved, tasks, stops, settled }) {
    this.#heardAt = clock();
    this.#checkLease();
    this.#leaseUntil = Math.max(this.#leaseUntil, leaseUntilMillis);
    reserved.forEach((token) => this.#report(token, 'RESERVED'));
    tasks.forEach((task) => this.#run(task));
    stops.forEach(({ token, reason }) => this.#running.get(token)?.abort(reason));
    settled.forEach((token) => this.#kept.delete(token));
  }

  async #run(task) {
    const { token } = task;
    if (this.#draining || clock() > this.#leaseUntil) {
      return this.#report(token, 'DECLINED', 'the worker is stopping, or has no lease'); // 5
    }
    const controller = new AbortController();
    const { signal } = controller;
    const progress = (text) => this.#running.has(token) && this.#report(token, 'RUNNING', text);
    this.#running.set(token, controller);
    progress('');
    let ending;
    try {
      ending = ['SUCCEEDED', (await this.#handlers[task.handler](task, { signal, progress })) ?? ''];
    } catch (error) {
      const { message, permanent, retryAfterMillis } = Object(error);
      ending = ['FAILED', message ?? error, { permanent, retryAfterMillis }];
    }
    this.#running.delete(token);
    this.#report(token, ...(signal.aborted ? ['ABANDONED', signal.reason] : ending));
  }

  #checkLease() {
    if (clock() > this.#leaseUntil) this.#stopAll('the worker could not renew its lease'); // 5
  }

  #stopAll(reason) {
    this.#running.forEach((controller) => controller.abort(reason));
  }

  async #waitUntilEmpty(map, millis) {
    for (const end = clock() + millis; map.size > 0 && clock() < end; ) await sleep(20);
  }
}
