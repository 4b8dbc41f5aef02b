import {
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  type Node,
  parseAllDocuments,
  visit,
} from 'yaml';
import { explainSyntax } from './explain-syntax.ts';
import { FileError } from './file-error.ts';
import { nodeVetter } from './vet-nodes.ts';

/** The keys and indexes that lead to a value of a document. */
export type Path = readonly PropertyKey[];

export interface Parsed {
  /** Mappings, lists, text and null. Nothing is guessed to be a number, so `007` stays as it is. */
  readonly value: unknown;
  /** Where the document begins, which is at its `---` if it has one. */
  readonly firstLine: number;
  /** The line of a value, or of the nearest one around it if it is missing. */
  readonly lineOf: (path: Path) => number;
  readonly errorAt: (path: Path, cause: string) => FileError;
}

interface Options {
  /** Rewrites each text that is not a key. It runs after parsing, so it cannot change structure. */
  readonly fillIn?: (text: string, refuse: (cause: string) => never) => string;
  /** What a key with nothing after it holds. By default, null. */
  readonly blank?: '';
}

function offsetOf(node: unknown, [step, ...rest]: Path): number | undefined {
  let label: unknown;
  let child: unknown;
  if (isSeq(node) && typeof step === 'number') label = child = node.items[step];
  if (isMap(node)) {
    const pair = node.items.find(({ key }) => isScalar(key) && key.value === step);
    [label, child] = [pair?.key, pair?.value];
  }
  return isNode(label) ? (offsetOf(child, rest) ?? label.range?.[0]) : undefined;
}

/** The documents of a YAML or JSON text, without the empty ones. */
export function parseDocuments(
  file: string,
  text: string,
  { fillIn, blank }: Options = {},
): Parsed[] {
  const lineCounter = new LineCounter();
  const lineAt = (offset = 0): number => Math.max(1, lineCounter.linePos(offset).line);
  const refuse = (node: Node, cause: string): never => {
    throw new FileError(cause, { file, line: lineAt(node.range?.[0]) });
  };

  const documents = parseAllDocuments(text, {
    schema: 'failsafe',
    customTags: ['null'],
    merge: true,
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: 'error',
    lineCounter,
  });
  const [fault] = documents.flatMap(({ errors, warnings }) => [...errors, ...warnings]);
  if (fault) throw new FileError(explainSyntax(fault, text), { file, line: lineAt(fault.pos[0]) });

  const vet = nodeVetter(refuse);
  return documents.flatMap((document) => {
    const { contents, range } = document;
    if (!contents || (isScalar(contents) && contents.value === null)) return [];
    vet(contents);
    visit(document, {
      Scalar(place, node) {
        if (place === 'key') return;
        if (node.source === '') node.value ??= blank ?? null;
        if (fillIn && typeof node.value === 'string') {
          node.value = fillIn(node.value, (cause) => refuse(node, cause));
        }
      },
    });

    const lineOf: Parsed['lineOf'] = (path) =>
      lineAt(offsetOf(contents, path) ?? contents.range[0]);
    const errorAt: Parsed['errorAt'] = (path, cause) =>
      new FileError(cause, { file, line: lineOf(path) });
    try {
      const value: unknown = document.toJS({ maxAliasCount: -1 });
      return { value, firstLine: lineAt(range[0]), lineOf, errorAt };
    } catch {
      throw errorAt([], 'The file has a << whose value is no mapping.');
    }
  });
}
