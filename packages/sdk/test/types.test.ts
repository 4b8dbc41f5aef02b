import { fileURLToPath } from 'node:url';
import ts from 'typescript';

test('the built package gives calls the types that fixtures/types.ts expects', () => {
  const path = fileURLToPath(new URL('fixtures/types.ts', import.meta.url));
  const program = ts.createProgram([path], {
    module: ts.ModuleKind.NodeNext,
    target: ts.ScriptTarget.ES2023,
    types: ['node'],
    strict: true,
    skipLibCheck: true,
  });
  const file = program.getSourceFile(path)!;
  const errors = [
    ...program.getSyntacticDiagnostics(file),
    ...program.getSemanticDiagnostics(file),
  ];
  const describe = ({ start = 0, messageText }: ts.Diagnostic) =>
    `Line ${file.getLineAndCharacterOfPosition(start).line + 1}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`;
  expect(errors.map(describe)).toEqual([]);
});
