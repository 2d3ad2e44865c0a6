// Prints each name in the TypeScript files under a folder, with where the compiler says that it is declared.
import ts from "typescript";

const files = ts.sys.readDirectory(process.argv[2] ?? ".", [".ts", ".tsx"], ["**/node_modules"]);
const program = ts.createProgram(files, {
  strict: true,
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.ESNext,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
});
const checker = program.getTypeChecker();

/** @param {ts.Node} node */
function placeOf(node) {
  const file = node.getSourceFile();
  const { line, character } = file.getLineAndCharacterOfPosition(node.getStart());
  return [file.fileName, line + 1, character + 1];
}

/** @param {ts.Node} node */
function visit(node) {
  ts.forEachChild(node, visit);
  let symbol = ts.isIdentifier(node) ? checker.getSymbolAtLocation(node) : undefined;
  if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
  const declarations = symbol?.declarations ?? [];
  const names = declarations.map(ts.getNameOfDeclaration);
  // A member of a union has no one declaration.
  const [declaration] = new Set(declarations.map((it) => it.parent)).size === 1 ? declarations : [];
  if (!declaration || !names[0] || names.some((it) => it === node) || names[0].getText() !== node.getText()) return;
  const isVariable = (symbol?.flags ?? 0) & (ts.SymbolFlags.Variable | ts.SymbolFlags.TypeParameter);
  const isLocal = Boolean(isVariable && ts.findAncestor(declaration.parent, ts.isFunctionLike));
  console.log([...placeOf(node), node.getText(), ...placeOf(names[0]).slice(0, 2), isLocal].join("\t"));
}

for (const file of program.getSourceFiles()) if (files.includes(file.fileName)) visit(file);
