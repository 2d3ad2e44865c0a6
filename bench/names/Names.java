import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.tools.ToolProvider;

/** Prints each name in the Java files under a folder, with where javac says that it is declared. */
final class Names extends TreePathScanner<Void, Void> {
  private static final Map<CompilationUnitTree, String> TEXTS = new HashMap<>();
  private final Trees trees;

  private Names(Trees trees) {
    this.trees = trees;
  }

  public static void main(String[] arguments) throws IOException {
    var compiler = ToolProvider.getSystemJavaCompiler();
    var paths = Files.walk(Path.of(arguments[0])).filter(it -> it.getFileName().toString().matches("\\w+\\.java"));
    var files = compiler.getStandardFileManager(null, null, null).getJavaFileObjectsFromPaths(paths.toList());
    // A file that lacks some import still gives the rest of its names.
    var options = List.of("-proc:none", "-Xmaxerrs", "1000000", "--should-stop=ifError=FLOW");
    var task = (JavacTask) compiler.getTask(null, null, error -> {}, options, null, files);
    var units = task.parse();
    task.analyze();
    units.forEach(unit -> new Names(Trees.instance(task)).scan(unit, null));
  }

  @Override
  public Void visitIdentifier(IdentifierTree node, Void nothing) {
    print(node, node.getName().toString());
    return null;
  }

  @Override
  public Void visitMemberSelect(MemberSelectTree node, Void nothing) {
    print(node, node.getIdentifier().toString());
    return super.visitMemberSelect(node, null);
  }

  private void print(Tree node, String name) {
    var unit = getCurrentPath().getCompilationUnit();
    Element element = trees.getElement(getCurrentPath());
    TreePath home = element == null || element.getKind() == ElementKind.PACKAGE ? null : trees.getPath(element);
    long start = trees.getSourcePositions().getEndPosition(unit, node) - name.length();
    if (home == null || start < 0 || !element.getSimpleName().contentEquals(name)) {
      return;
    }
    // The tree tells where a declaration starts, which may be at an annotation some lines above its name.
    var other = home.getCompilationUnit();
    var written = Pattern.compile("\\b" + Pattern.quote(name) + "\\b").matcher(text(other));
    long declared = trees.getSourcePositions().getStartPosition(other, home.getLeaf());
    if (declared < 0 || !text(unit).startsWith(name, (int) start) || !written.find((int) declared)) {
      return;
    }
    long line = unit.getLineMap().getLineNumber(start);
    boolean isLocal = !(element.getKind().isClass() || element.getKind().isInterface() || element.getKind().isField()
        || element.getKind() == ElementKind.METHOD);
    System.out.println(String.join("\t", unit.getSourceFile().getName(), "" + line,
        "" + (start - unit.getLineMap().getStartPosition(line) + 1), name, other.getSourceFile().getName(),
        "" + other.getLineMap().getLineNumber(written.start()), "" + isLocal));
  }

  private static String text(CompilationUnitTree unit) {
    return TEXTS.computeIfAbsent(unit, it -> {
      try {
        return it.getSourceFile().getCharContent(true).toString();
      } catch (IOException cause) {
        throw new UncheckedIOException(cause);
      }
    });
  }
}
