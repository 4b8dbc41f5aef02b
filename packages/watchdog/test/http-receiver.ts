import {
  createServer,
  type IncomingHttpHeaders,
  type Server,
  type ServerResponse,
} from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

const servers: Server[] = [];
afterEach(() => {
  for (const server of servers.splice(0)) server.close().closeAllConnections();
});

type Answer = number | ((response: ServerResponse) => void);

/** An HTTP server on loopback that gives these answers in turn, and the last from then on. */
export async function receiver(...answers: Answer[]) {
  const requests: { path?: string; headers: IncomingHttpHeaders; body: string; json: any }[] = [];
  const server = createServer((request, response) => {
    void text(request).then((body) => {
      const answer = answers[requests.length] ?? answers.at(-1) ?? 200;
      requests.push({ path: request.url, headers: request.headers, body, json: JSON.parse(body) });
      if (typeof answer === 'number') response.writeHead(answer).end();
      else answer(response);
    });
  });
  servers.push(server);
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests };
}
