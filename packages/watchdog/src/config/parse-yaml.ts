import {
  type ErrorCode,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseAllDocuments,
  visit,
  type YAMLError,
} from 'yaml';
import { ConfigError, type Path } from './config-error.ts';
import { type Environment, substitute } from './substitute.ts';

const STAR = 'YAML reads a leading * as an alias. Put the value in quotes, as in "*".';
const INDENTATION = 'Check the indentation, and that each key has a colon and a space after it.';

/** The parser's own messages may quote the file, and so a secret. */
const SYNTAX: Partial<Record<ErrorCode, string>> = {
  BAD_ALIAS: STAR,
  BAD_DQ_ESCAPE: 'In double quotes a backslash begins an escape. Use single quotes.',
  BAD_INDENT: 'The indentation does not line up, or a bracket is not closed.',
  BAD_SCALAR_START: 'A value that begins with this character needs quotes.',
  BLOCK_AS_IMPLICIT_KEY: `${INDENTATION} A value that holds ": " needs quotes.`,
  DUPLICATE_KEY: 'This key is given twice.',
  MISSING_CHAR: 'A closing quote or bracket, a comma, a colon or a dash is missing.',
  MULTILINE_IMPLICIT_KEY: INDENTATION,
  TAB_AS_INDENT: 'YAML is indented with spaces, not tabs.',
  TAG_RESOLVE_FAILED: 'A value that begins with ! needs quotes. A variable is written ${NAME}.',
};

export interface Parsed {
  /** Mappings, lists and text. Nothing is guessed to be a number, so a job `007` keeps its name. */
  readonly value: unknown;
  /** An error at the line of a value, or of the nearest one around it if it is missing. */
  readonly errorAt: (path: Path, cause: string) => ConfigError;
}

function explain({ code, pos: [offset] }: YAMLError, text: string): string {
  if (text.startsWith('${', offset - 1)) return 'Inside [ ] or { }, put "${NAME}" in quotes.';
  const [line = ''] = text.slice(offset).split('\n', 1);
  if (line.includes('\u00A0')) return 'This line has a no-break space. Type a plain one.';
  if (line.startsWith('```')) return 'Remove the ``` lines, which are Markdown.';
  return SYNTAX[code] ?? `This is not valid YAML. ${INDENTATION}`;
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

/** Parses first and fills in variables after, so that no secret can change the file's structure. */
export function parseYaml(file: string, source: string, env: Environment): Parsed {
  const text = source.replace(/\r\n?/g, '\n');
  const lineCounter = new LineCounter();
  const errorAtOffset = (offset: number | undefined, cause: string): ConfigError =>
    new ConfigError(cause, { file, line: Math.max(1, lineCounter.linePos(offset ?? 0).line) });

  const documents = parseAllDocuments(text, {
    schema: 'failsafe',
    customTags: ['null'],
    merge: true,
    logLevel: 'error',
    lineCounter,
  });
  const [fault] = documents.flatMap(({ errors, warnings }) => [...errors, ...warnings]);
  if (fault) throw errorAtOffset(fault.pos[0], explain(fault, text));

  const [document, second] = documents.filter(
    ({ contents }) => contents && !(isScalar(contents) && contents.value === null),
  );
  if (second) throw errorAtOffset(second.range[0], 'A second document begins here. Remove ---.');
  const errorAt: Parsed['errorAt'] = (path, cause) =>
    errorAtOffset(offsetOf(document?.contents, path) ?? document?.contents?.range[0], cause);
  if (!document) return { value: {}, errorAt };

  visit(document, {
    Node(place, node) {
      const refuse = (cause: string): never => {
        throw errorAtOffset(node.range?.[0], cause);
      };
      if (isAlias(node) && !node.resolve(document)) refuse(STAR);
      if (place !== 'key' && isScalar(node) && typeof node.value === 'string') {
        node.value = substitute(node.value, env, refuse);
      }
    },
  });
  try {
    return { value: document.toJS({ maxAliasCount: 1000 }), errorAt };
  } catch {
    throw errorAt([], 'The file has too many aliases, or a << whose value is no mapping.');
  }
}
