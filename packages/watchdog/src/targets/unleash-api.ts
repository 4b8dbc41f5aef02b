import { apiPath, JsonApi } from './json-api.ts';
import { type TargetContext, TargetError } from './target.ts';
import type { FlagEnvironment, Segment, Strategy } from './unleash-responses.ts';

const HTTP_NOT_FOUND = 404;
const HTTP_CONFLICT = 409;

export interface UnleashFlag {
  readonly url: string;
  readonly token: string;
  readonly project: string;
  readonly flag: string;
  readonly environment: string;
}

/** The calls to Unleash's admin API that concern one flag in one environment. */
export class UnleashApi {
  private readonly api: JsonApi;
  private readonly flagPath: string;

  constructor(private readonly options: UnleashFlag) {
    const { url, token, project, flag } = options;
    this.flagPath = apiPath`/projects/${project}/features/${flag}`;
    this.api = new JsonApi({
      ...{ service: 'Unleash', url, token, basePath: '/api/admin' },
      hints: {
        401: 'Check token.',
        403:
          'The token must be allowed to manage segments and to update strategies, without a ' +
          'change request.',
        404: 'Check url, project and flag.',
      },
    });
  }

  async readEnvironment(context: TargetContext): Promise<FlagEnvironment> {
    const { FLAG } = await import('./unleash-responses.ts');
    const { environments } = await this.api.read(
      context,
      { method: 'GET', path: this.flagPath },
      FLAG,
    );
    const found = environments.find(({ name }) => name === this.options.environment);
    if (found) return found;
    const known = environments.map(({ name }) => name).join(', ');
    throw new TargetError(
      `The flag has no environment "${this.options.environment}", only ${known}.`,
    );
  }

  async hasContextField(context: TargetContext, name: string): Promise<boolean> {
    const request = { method: 'GET', path: apiPath`/context/${name}`, allow: [HTTP_NOT_FOUND] };
    return (await this.api.send(context, request)) !== HTTP_NOT_FOUND;
  }

  async listSegments(context: TargetContext): Promise<Segment[]> {
    const { SEGMENTS } = await import('./unleash-responses.ts');
    return (await this.api.read(context, { method: 'GET', path: '/segments' }, SEGMENTS)).segments;
  }

  async createSegment(context: TargetContext, segment: Omit<Segment, 'id'>): Promise<Segment> {
    const { SEGMENT } = await import('./unleash-responses.ts');
    const body = { ...segment, project: this.options.project };
    return this.api.read(context, { method: 'POST', path: '/segments', body }, SEGMENT);
  }

  /**
   * Unleash refuses to delete a segment that a strategy uses, as a copy of the flag's strategy may.
   * Such a segment is emptied instead, so that it excludes nobody.
   */
  async deleteSegment(context: TargetContext, { id, ...segment }: Segment): Promise<void> {
    const path = apiPath`/segments/${id}`;
    const allow = [HTTP_NOT_FOUND, HTTP_CONFLICT];
    const status = await this.api.send(context, { method: 'DELETE', path, allow });
    if (status !== HTTP_CONFLICT || segment.constraints.length === 0) return;
    const body = { ...segment, project: this.options.project, constraints: [] };
    await this.api.send(context, { method: 'PUT', path, body });
  }

  /** If it only adds segments, it appends them, so that it cannot undo someone else's edit. */
  async setSegments(context: TargetContext, strategy: Strategy, ids: number[]): Promise<void> {
    const added = ids.filter((id) => !strategy.segments.includes(id));
    const body = strategy.segments.every((id) => ids.includes(id))
      ? added.map((value) => ({ op: 'add', path: '/segments/-', value }))
      : [{ op: 'replace', path: '/segments', value: ids }];
    if (body.length === 0) return;
    const path = apiPath`/environments/${this.options.environment}/strategies/${strategy.id}`;
    await this.api.send(context, { method: 'PATCH', path: this.flagPath + path, body });
  }
}
