// Preload this to move the monotonic clock on by a minute whenever a connection fails, so that the
// process reaches its timeout without waiting.
import { subscribe } from 'node:diagnostics_channel';

const now = performance.now.bind(performance);
let skippedMs = 0;

performance.now = () => now() + skippedMs;
subscribe('net.client.socket', (message) => {
  const { socket } = /** @type {{ socket: import('node:net').Socket }} */ (message);
  socket.on('error', () => (skippedMs += 60_000));
});
