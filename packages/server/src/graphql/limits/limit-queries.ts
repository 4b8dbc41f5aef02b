import {
  __Schema,
  type DocumentNode,
  type ExecutionArgs,
  type FieldNode,
  type FragmentDefinitionNode,
  getNamedType,
  getNullableType,
  getOperationAST,
  type GraphQLField,
  type GraphQLNamedType,
  isListType,
  isObjectType,
  Kind,
  parse,
  SchemaMetaFieldDef,
  type SelectionSetNode,
  type Source,
  TypeMetaFieldDef,
  valueFromASTUntyped,
  visit,
} from 'graphql';
import { DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE } from '../../domain/shared/limits.ts';
import { badInput } from '../../domain/shared/refusal.ts';

const MAX_TOKENS = 30_000;
const MAX_SELECTIONS = 500;
const MAX_ALIASES = 100;
const MAX_ALIAS_LENGTH = 128;
const MAX_DEPTH = 20;
export const MAX_COST = 700_000;

/** The cost of a field that needs its own SQL statement. Any other field costs 1. */
const PAGE_COST = 100;
/** The assumed length of a list that has no `first` argument. */
const ASSUMED_LIST_LENGTH = 10;
/** About how many types introspection lists. */
const ASSUMED_TYPE_COUNT = 100;

/** Parses a document and limits its size before validation, which takes quadratic time. */
export function parseBounded(source: string | Source): DocumentNode {
  let document: DocumentNode;
  try {
    document = parse(source, { maxLexicalTokens: MAX_TOKENS });
  } catch (error) {
    throw error instanceof RangeError ? tooDeep() : error;
  }
  let selections = 0;
  const aliases: string[] = [];
  visit(document, {
    SelectionSet: (set) => void (selections += set.selections.length),
    Field: ({ alias }) => {
      if (alias) aliases.push(alias.value);
    },
  });
  if (aliases.length > MAX_ALIASES || aliases.some(({ length }) => length > MAX_ALIAS_LENGTH)) {
    throw badInput(
      `A query may have at most ${MAX_ALIASES} aliases, of at most ${MAX_ALIAS_LENGTH} characters.`,
    );
  }
  if (selections > MAX_SELECTIONS) {
    throw badInput(`A query may have at most ${MAX_SELECTIONS} fields and fragment spreads.`);
  }
  return document;
}

const tooDeep = (): Error => badInput(`A query may be at most ${MAX_DEPTH} levels deep.`);

interface Size {
  readonly cost: number;
  readonly depth: number;
}

/**
 * Refuses a valid operation that is too expensive or too deep, before any of it runs. Returns its
 * cost.
 */
export function requireWithinCostLimit(args: ExecutionArgs): number {
  const { schema, document, operationName } = args;
  const operation = getOperationAST(document, operationName);
  if (!operation) return 0;

  const variables: Record<string, unknown> = { ...args.variableValues };
  for (const { variable, defaultValue } of operation.variableDefinitions ?? []) {
    const name = variable.name.value;
    if (defaultValue && variables[name] === undefined)
      variables[name] = valueFromASTUntyped(defaultValue);
  }
  const fragments = new Map<string, FragmentDefinitionNode>(
    document.definitions.flatMap((node) =>
      node.kind === Kind.FRAGMENT_DEFINITION ? [[node.name.value, node]] : [],
    ),
  );
  // Nested fragment spreads can double the work at every level, so each set is measured only once.
  const measured = new Map<SelectionSetNode, Size>();

  function sizeOfSet(set: SelectionSetNode | undefined, type: GraphQLNamedType | undefined): Size {
    if (!set || !type) return { cost: 0, depth: 0 };
    const size =
      measured.get(set) ??
      set.selections
        .map((node) => {
          if (node.kind === Kind.FIELD) return sizeOfField(node, type);
          const spread = node.kind === Kind.INLINE_FRAGMENT ? node : fragments.get(node.name.value);
          return sizeOfSet(spread?.selectionSet, type);
        })
        .reduce((a, b) => ({ cost: a.cost + b.cost, depth: Math.max(a.depth, b.depth) }));
    measured.set(set, size);
    return size;
  }

  function sizeOfField(node: FieldNode, parent: GraphQLNamedType): Size {
    const field = fieldOf(parent, node.name.value);
    if (!field) return { cost: 1, depth: 1 };
    const inner = sizeOfSet(node.selectionSet, getNamedType(field.type));
    const { cost } = field.extensions as { cost?: number };

    const sizeArg = field.args.find(({ name }) => name === 'first' || name === 'count');
    const given = node.arguments?.find(({ name }) => name.value === sizeArg?.name)?.value;
    const requested: unknown =
      (given && valueFromASTUntyped(given, variables)) ??
      sizeArg?.defaultValue ??
      DEFAULT_PAGE_SIZE;
    const listLength = isListType(getNullableType(field.type)) ? lengthOf(node, field) : 1;
    // An out-of-range size is refused later, with a more specific message.
    const inRange = typeof requested === 'number' && requested >= 1 && requested <= MAX_PAGE_SIZE;
    const multiplier = sizeArg ? (inRange ? requested : 1) : listLength;
    const ownCost = cost ?? (sizeArg?.name === 'first' ? PAGE_COST : 1);
    return {
      cost: ownCost + multiplier * Math.max(inner.cost, sizeArg ? 1 : 0),
      depth: inner.depth + 1,
    };
  }

  function lengthOf(node: FieldNode, field: GraphQLField<unknown, unknown>): number {
    const { items } = field.extensions as { items?: number };
    if (items === undefined)
      return field === __Schema.getFields().types ? ASSUMED_TYPE_COUNT : ASSUMED_LIST_LENGTH;
    // A batch returns one result for each input item.
    const [given] = node.arguments ?? [];
    const batch = given && valueFromASTUntyped(given.value, variables);
    return Array.isArray(batch) ? Math.min(batch.length, items) : items;
  }

  const { cost, depth } = sizeOfSet(
    operation.selectionSet,
    schema.getRootType(operation.operation) ?? undefined,
  );
  if (depth > MAX_DEPTH) throw tooDeep();
  if (cost > MAX_COST) {
    throw badInput(
      `This query's cost is ${cost}, and the limit is ${MAX_COST}. ` +
        'Ask for fewer fields, or pass a smaller `first` to nested lists.',
    );
  }
  return cost;
}

function fieldOf(
  parent: GraphQLNamedType,
  name: string,
): GraphQLField<unknown, unknown> | undefined {
  const meta = [SchemaMetaFieldDef, TypeMetaFieldDef].find((field) => field.name === name);
  return meta ?? (isObjectType(parent) ? parent.getFields()[name] : undefined);
}
