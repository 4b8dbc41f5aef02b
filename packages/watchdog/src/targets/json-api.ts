import type { z } from 'zod';
import { parseEndpoint } from '../channels/endpoint.ts';
import { OptionError } from '../channels/option-error.ts';
import { formatErrorCode, formatStatus, parseRetryAfter } from '../channels/post.ts';
import { type TargetContext, TargetError } from './target.ts';

/** Only these explain what was wrong with the request. Other messages may repeat its URL. */
const EXPLAINED_STATUSES = [400, 409, 422];

function explanationIn(json: unknown): string | undefined {
  const { message, details } = Object(json) as {
    message?: unknown;
    details?: ({ message?: unknown } | null)[] | null;
  };
  return [details?.[0]?.message, message].find((each) => typeof each === 'string');
}

export interface ApiOptions {
  /** The service's name, for messages. */
  readonly service: string;
  readonly url: string;
  readonly token: string;
  /** What follows the URL in every request. The URL may already end with it, or with `/api`. */
  readonly basePath: string;
  readonly headers?: Readonly<Record<string, string>>;
  /** What to do about each status. */
  readonly hints: Readonly<Record<number, string>>;
  /** Reads the service's own header for the wait after a 429, in milliseconds. */
  readonly rateLimitDelay?: (headers: Headers) => number;
}

export interface ApiRequest {
  readonly method: string;
  readonly path: string;
  readonly body?: unknown;
  /** Statuses that are returned instead of thrown. */
  readonly allow?: readonly number[];
}

/** A client for a flag service's API. It throws only errors that are safe to show. */
export class JsonApi {
  private readonly base: string;

  constructor(private readonly options: ApiOptions) {
    const { url, login } = parseEndpoint(options.url);
    if (login) throw new OptionError('url', 'must not contain a user or password. Use token.');
    if (!/^[!-~]+$/.test(options.token)) {
      throw new OptionError('token', 'must be the token alone: ASCII, with no spaces.');
    }
    const root = url.pathname.replace(/(\/api(\/admin|\/v2)?)?\/*$/, '');
    this.base = `${url.origin}${root}${options.basePath}`;
  }

  /** Resolves to the status. */
  async send(context: TargetContext, request: ApiRequest): Promise<number> {
    return (await this.exchange(context, request)).status;
  }

  async read<Value>(
    context: TargetContext,
    request: ApiRequest,
    schema: z.ZodType<Value>,
  ): Promise<Value> {
    const parsed = schema.safeParse((await this.exchange(context, request)).json);
    if (parsed.success) return parsed.data;
    throw new TargetError(`The answer is not what ${this.options.service}'s API gives. Check url.`);
  }

  private async exchange(
    { fetch }: TargetContext,
    { method, path, body, allow = [] }: ApiRequest,
  ): Promise<{ status: number; json: unknown }> {
    const { service, token, headers } = this.options;
    let response: Response;
    try {
      response = await fetch(`${this.base}${path}`, {
        method,
        headers: {
          authorization: token,
          'content-type': 'application/json',
          'user-agent': 'runledger',
          ...headers,
        },
        body: body === undefined ? undefined : JSON.stringify(body),
        redirect: 'manual',
      });
    } catch (error) {
      if (error instanceof TargetError) throw error;
      throw new TargetError(`${service} could not be reached${formatErrorCode(error)}.`);
    }
    const json: unknown = await response.json().catch(() => undefined);
    if (response.ok || allow.includes(response.status)) return { status: response.status, json };
    throw this.errorFor(response, json);
  }

  private errorFor({ status, headers }: Response, json: unknown): TargetError {
    const { service, token, hints, rateLimitDelay } = this.options;
    const explanation =
      EXPLAINED_STATUSES.includes(status) && explanationIn(json)?.replaceAll(token, '[token]');
    const hint = status < 400 ? 'Redirects are not followed.' : hints[status];
    const sentences = [`${service} answered ${formatStatus(status)}.`, hint, explanation];
    const retryAfter =
      parseRetryAfter(headers) ?? (status === 429 ? rateLimitDelay?.(headers) : undefined);
    return new TargetError(sentences.filter(Boolean).join(' '), { retryAfter });
  }
}

/** Builds a path in which each value stays one segment, whatever it contains. */
export const apiPath = (parts: TemplateStringsArray, ...values: (string | number)[]): string =>
  String.raw(parts, ...values.map((value) => encodeURIComponent(value)));
