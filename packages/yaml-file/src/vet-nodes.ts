import { isAlias, isCollection, isNode, isPair, isScalar, type Node } from 'yaml';
import { STAR } from './explain-syntax.ts';

const MAX_ALIASES = 5000;
/** Of keys and values, were every alias written out. */
const MAX_NODES = 1_000_000;

/**
 * Returns a check for the documents of one file, which refuses repeated keys and runaway aliases.
 * It takes one pass, where the parser's own checks take quadratic time.
 */
export function nodeVetter(refuse: (node: Node, cause: string) => never): (root: Node) => void {
  const anchored = new Map<string, number>();
  const total = { aliases: 0, nodes: 0 };

  function vet(node: unknown): void {
    if (isPair(node)) [node.key, node.value].forEach(vet);
    if (!isNode(node)) return;

    const before = total.nodes;
    if (isAlias(node)) total.aliases++;
    total.nodes += isAlias(node) ? (anchored.get(node.source) ?? refuse(node, STAR)) : 1;
    if (total.aliases > MAX_ALIASES || total.nodes > MAX_NODES) {
      refuse(node, 'The file has too many aliases, or they stand for too much.');
    }
    // An alias inside its own anchor has no end.
    if (node.anchor) anchored.set(node.anchor, Infinity);
    if (isCollection(node)) {
      vetKeys(node.items);
      node.items.forEach(vet);
    }
    if (node.anchor) anchored.set(node.anchor, total.nodes - before);
  }

  function vetKeys(items: readonly unknown[]): void {
    const seen = new Set<unknown>();
    for (const { key } of items.filter(isPair)) {
      if (!isNode(key)) continue;
      if (!isScalar(key))
        refuse(key, 'A key must be plain text. Is this a template, yet to be filled in?');
      if (seen.has(key.value)) refuse(key, 'This key is given twice.');
      seen.add(key.value);
    }
  }

  return (root) => {
    anchored.clear();
    vet(root);
  };
}
