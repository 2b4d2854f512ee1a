// Belfry's services, and credentials from the variables that the command line reads too.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import grpc from '@grpc/grpc-js';
import { loadSync } from '@grpc/proto-loader';

const { BELFRY_TLS, BELFRY_TLS_CA, BELFRY_TOKEN, BELFRY_TOKEN_FILE, BELFRY_INSECURE } = process.env;
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])(:\d+)?$/;

const includeDirs = ['main/protobuf', 'imports'].map((folder) =>
  fileURLToPath(new URL(`../../proto/src/${folder}`, import.meta.url)),
);
const files = ['schedule', 'history', 'worker'].map((name) => `belfry/v1/${name}_service.proto`);
const services = grpc.loadPackageDefinition(
  loadSync(files, { includeDirs, longs: Number, enums: String, defaults: true }),
).belfry.v1;

/** A client of one service, such as `ScheduleService`, on one node. */
export function connect(service, server) {
  const tls = BELFRY_TLS === 'true' || Boolean(BELFRY_TLS_CA);
  if ((BELFRY_TOKEN || BELFRY_TOKEN_FILE) && !tls && !LOOPBACK.test(server) && BELFRY_INSECURE !== 'true') {
    throw new Error(`the token would reach ${server} in plain text; set BELFRY_TLS=true or BELFRY_TLS_CA`);
  }
  const credentials = tls
    ? grpc.credentials.createSsl(BELFRY_TLS_CA ? readFileSync(BELFRY_TLS_CA) : null)
    : grpc.credentials.createInsecure();
  return new services[service](server, credentials, { 'grpc.max_reconnect_backoff_ms': 1000 });
}

/** The metadata for one call. The token's file is read each time, since tokens are rotated. */
export function metadata() {
  const headers = new grpc.Metadata();
  const token = BELFRY_TOKEN_FILE ? readFileSync(BELFRY_TOKEN_FILE, 'utf8').trim() : BELFRY_TOKEN;
  if (token) headers.set('authorization', `Bearer ${token}`);
  return headers;
}
