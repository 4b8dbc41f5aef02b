import type { IncomingMessage } from 'node:http';
import type { ExecutionResult } from 'graphql';
import type { GraphQLParams } from 'graphql-yoga';
import type { Admitted } from './context.ts';
import { estimateMemory, readBoundedBody } from './limits/read-body.ts';

export const isJsonObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function parseJson(body: Buffer): unknown {
  try {
    return JSON.parse(body.toString());
  } catch {
    return undefined;
  }
}

/**
 * One HTTP request to the API. Each step runs once and keeps its outcome, so that yoga can take over
 * at any point from the shorter path for repeated mutations.
 */
export class ApiRequest {
  /** Set if the operation has already run. */
  result: ExecutionResult | undefined;

  private admitted: Promise<Admitted> | undefined;
  private body: Promise<Buffer> | undefined;
  private params: Promise<GraphQLParams | undefined> | undefined;

  constructor(
    readonly message: IncomingMessage,
    private readonly admitMessage: (message: IncomingMessage) => Promise<Admitted>,
  ) {}

  get isJsonPost(): boolean {
    const { method, headers } = this.message;
    return method === 'POST' && /^application\/json(;|$)/.test(headers['content-type'] ?? '');
  }

  admit(): Promise<Admitted> {
    return (this.admitted ??= this.admitMessage(this.message));
  }

  /** Admits the request first, so that an unauthenticated one costs almost nothing. */
  readBody(): Promise<Buffer> {
    return (this.body ??= this.admit().then(({ permit }) => readBoundedBody(this.message, permit)));
  }

  /** Resolves to undefined unless a JSON object was posted. The parameters are not validated. */
  readJsonParams(): Promise<GraphQLParams | undefined> {
    return (this.params ??= this.parseParams());
  }

  private async parseParams(): Promise<GraphQLParams | undefined> {
    const params = this.isJsonPost ? parseJson(await this.readBody()) : undefined;
    if (!isJsonObject(params)) return undefined;
    const { permit } = await this.admit();
    permit.grow(estimateMemory(params));
    return params;
  }
}
