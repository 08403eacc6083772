import com.intellij.openapi.util.Disposer;
import com.intellij.openapi.vfs.StandardFileSystems;
import com.intellij.openapi.vfs.VirtualFileManager;
import com.intellij.psi.*;
import com.intellij.psi.util.PsiTreeUtil;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.*;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jetbrains.kotlin.asJava.elements.KtLightMethod;
import org.jetbrains.kotlin.cli.common.config.ContentRootsKt;
import org.jetbrains.kotlin.cli.common.messages.MessageCollector;
import org.jetbrains.kotlin.cli.jvm.compiler.*;
import org.jetbrains.kotlin.cli.jvm.config.JvmContentRootsKt;
import org.jetbrains.kotlin.config.*;
import org.jetbrains.kotlin.descriptors.*;
import org.jetbrains.kotlin.descriptors.synthetic.SyntheticMemberDescriptor;
import org.jetbrains.kotlin.lexer.KtToken;
import org.jetbrains.kotlin.psi.*;
import org.jetbrains.kotlin.resolve.*;
import org.jetbrains.kotlin.resolve.calls.model.ResolvedCall;
import org.jetbrains.kotlin.resolve.calls.util.CallUtilKt;
import org.jetbrains.kotlin.types.error.ErrorUtils;
import org.jetbrains.kotlin.types.expressions.OperatorConventions;

/**
 * Prints the functions and calls of the folder that is the first argument; the others are jars. Rows are tab-separated:
 * `function` and `unknown` with a path, a line and a name, and `call` with those of the function and then the site.
 *
 * <p>It uses the compiler's first front end, which goes on past errors and keeps what it has bound.
 */
public class Calls {
    static Path root;
    static BindingContext bindings;

    @SuppressWarnings("deprecation")
    public static void main(String[] arguments) throws IOException {
        // The resolver for Java reads these settings of the IDE that it comes from.
        System.setProperty("unsound.capture.conversion.java.spec.change", "false");
        System.setProperty("javac.fresh.variables.for.captured.wildcards.only", "true");
        root = Path.of(arguments[0]);
        var configuration = new CompilerConfiguration();
        configuration.put(CommonConfigurationKeys.MODULE_NAME, "main");
        configuration.put(CommonConfigurationKeys.MESSAGE_COLLECTOR_KEY, MessageCollector.Companion.getNONE());
        configuration.put(JVMConfigurationKeys.JDK_HOME, new File(System.getProperty("java.home")));
        Arrays.stream(arguments).skip(1)
                .forEach(jar -> JvmContentRootsKt.addJvmClasspathRoot(configuration, new File(jar)));
        sources(".kt").forEach(file -> ContentRootsKt.addKotlinSourceRoot(configuration, file.toString()));
        sources(".java").forEach(file -> JvmContentRootsKt.addJavaSourceRoot(configuration, file.toFile()));

        var environment = KotlinCoreEnvironment.createForProduction(
                Disposer.newDisposable(), configuration, EnvironmentConfigFiles.JVM_CONFIG_FILES);
        var project = environment.getProject();
        bindings = TopDownAnalyzerFacadeForJVM.analyzeFilesWithJavaIntegration(project, environment.getSourceFiles(),
                new NoScopeRecordCliBindingTrace(project), configuration, environment::createPackagePartProvider)
                .getBindingContext();

        environment.getSourceFiles().forEach(file -> PsiTreeUtil.processElements(file, Calls::visitKotlin));
        var disk = VirtualFileManager.getInstance().getFileSystem(StandardFileSystems.FILE_PROTOCOL);
        for (Path path : sources(".java")) {
            var file = PsiManager.getInstance(project).findFile(disk.findFileByPath(path.toString()));
            PsiTreeUtil.processElements(file, Calls::visitJava);
        }
        System.exit(0);
    }

    static List<Path> sources(String ending) throws IOException {
        try (var all = Files.walk(root)) {
            return all.filter(path -> path.toString().endsWith(ending) && Files.isRegularFile(path)).sorted().toList();
        }
    }

    static boolean visitKotlin(PsiElement element) {
        if (element instanceof KtNamedFunction) {
            print("function", element, "");
        } else if (element instanceof KtCallExpression call && call.getCalleeExpression() != null) {
            var name = call.getCalleeExpression() instanceof KtNameReferenceExpression callee ? callee : null;
            var site = name != null || call.getValueArgumentList() == null ? call : call.getValueArgumentList();
            var spelled = name == null ? "" : name.getReferencedName();
            record(CallUtilKt.getResolvedCall(call, bindings), site, spelled, "invoke");
        } else if (element instanceof KtOperationReferenceExpression sign && !isTestForNull(sign.getParent())) {
            record(CallUtilKt.getResolvedCall(sign, bindings), sign, namesOf(sign));
        } else if (element instanceof KtArrayAccessExpression index) {
            var read = bindings.get(BindingContext.INDEXED_LVALUE_GET, index);
            var written = bindings.get(BindingContext.INDEXED_LVALUE_SET, index);
            record(read != null ? read : CallUtilKt.getResolvedCall(index, bindings), index.getIndicesNode(), "get");
            record(written, index.getIndicesNode(), "set");
        } else if (element instanceof KtForExpression loop && loop.getLoopRange() != null) {
            var range = loop.getLoopRange();
            record(bindings.get(BindingContext.LOOP_RANGE_ITERATOR_RESOLVED_CALL, range), range, "iterator");
        } else if (element instanceof KtProperty property && property.hasDelegate()) {
            var declared = bindings.get(BindingContext.VARIABLE, property);
            var variable = declared instanceof VariableDescriptorWithAccessors it ? it : null;
            recordDelegate(variable == null ? null : variable.getGetter(), property, "getValue");
            recordDelegate(variable == null ? null : variable.getSetter(), property, "setValue");
        }
        return true;
    }

    /** The front end binds it to `equals`, which is never run. */
    static boolean isTestForNull(PsiElement element) {
        return element instanceof KtBinaryExpression test
                && OperatorConventions.EQUALS_OPERATIONS.contains(test.getOperationToken())
                && Stream.of(test.getLeft(), test.getRight()).filter(Objects::nonNull)
                        .anyMatch(KtPsiUtil::isNullConstant);
    }

    static void recordDelegate(VariableAccessorDescriptor accessor, KtProperty property, String name) {
        var call = accessor == null ? null : bindings.get(BindingContext.DELEGATED_PROPERTY_RESOLVED_CALL, accessor);
        record(call, property.getDelegate(), name);
    }

    /** The functions that a sign or an infix name may stand for. */
    static String[] namesOf(KtOperationReferenceExpression sign) {
        var names = new ArrayList<>(List.of(sign.getReferencedName()));
        boolean isUnary = sign.getParent() instanceof KtUnaryExpression;
        if (sign.getReferencedNameElementType() instanceof KtToken token) {
            var plain = OperatorConventions.ASSIGNMENT_OPERATION_COUNTERPARTS.get(token);
            for (KtToken each : plain == null ? List.of(token) : List.of(token, plain)) {
                var name = OperatorConventions.getNameForOperationSymbol(each, isUnary, !isUnary);
                if (name != null) names.add(name.asString());
            }
        }
        return names.toArray(String[]::new);
    }

    static void record(ResolvedCall<?> call, PsiElement site, String... names) {
        if (call == null || !call.getStatus().isSuccess() || ErrorUtils.isError(call.getResultingDescriptor())) {
            for (String name : names) System.out.println("unknown\t" + place(site) + "\t" + name);
            return;
        }
        DeclarationDescriptor target = call.getResultingDescriptor().getOriginal();
        if (target instanceof ImportedFromObjectCallableDescriptor<?> imported) {
            target = imported.getCallableFromObject();
        }
        if (target instanceof SyntheticMemberDescriptor<?> adapter) target = adapter.getBaseDescriptorForSynthetic();
        // What a class merely inherits or delegates is the function of its base.
        while (target instanceof CallableMemberDescriptor member
                && member.getKind() != CallableMemberDescriptor.Kind.DECLARATION
                && !member.getOverriddenDescriptors().isEmpty()) {
            target = member.getOverriddenDescriptors().iterator().next().getOriginal();
        }
        print("call", DescriptorToSourceUtils.getSourceFromDescriptor(target), "\t" + place(site));
    }

    static boolean visitJava(PsiElement element) {
        if (element instanceof PsiMethod) {
            print("function", element, "");
        } else if (element instanceof PsiMethodCallExpression call) {
            var name = call.getMethodExpression().getReferenceNameElement();
            var method = methodOf(call);
            if (method != null) {
                var source = method instanceof KtLightMethod light ? light.getKotlinOrigin() : method;
                print("call", source, "\t" + place(name));
            } else if (name != null) {
                System.out.println("unknown\t" + place(name) + "\t" + name.getText());
            }
        }
        return true;
    }

    static PsiElement methodOf(PsiMethodCallExpression call) {
        try {
            var result = call.resolveMethodGenerics();
            return result.isValidResult() ? result.getElement() : null;
        } catch (RuntimeException | LinkageError needsTheIde) {
            return null;
        }
    }

    /** Prints a row if `function` is a function of the project. */
    static void print(String kind, PsiElement function, String rest) {
        boolean isFunction = function instanceof KtNamedFunction
                || function instanceof PsiMethod method && !method.isConstructor();
        if (isFunction && function.isPhysical() && !(function instanceof PsiCompiledElement)
                && ((PsiNameIdentifierOwner) function).getNameIdentifier() instanceof PsiElement name) {
            System.out.println(kind + "\t" + place(name) + "\t" + name.getText() + rest);
        }
    }

    static final Map<PsiFile, int[]> LINE_FEEDS = new HashMap<>();

    static String place(PsiElement element) {
        int[] feeds = LINE_FEEDS.computeIfAbsent(element.getContainingFile(), file -> {
            String text = file.getText();
            return IntStream.range(0, text.length()).filter(at -> text.charAt(at) == '\n').toArray();
        });
        int line = -Arrays.binarySearch(feeds, element.getTextRange().getStartOffset());
        return root.relativize(Path.of(element.getContainingFile().getVirtualFile().getPath())) + "\t" + line;
    }
}
