using System.Text.RegularExpressions;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Place = (string Path, int Line, string Name);

/// <summary>The methods, constructors and local functions of a checkout, and the calls of each.</summary>
class Key(string root)
{
    readonly Dictionary<Place, HashSet<(string Path, int Line)>> functions = [];
    readonly HashSet<Place> unknown = [];
    readonly HashSet<string> compiled = [];

    public void AddCalls(Compilation compilation)
    {
        foreach (var tree in compilation.SyntaxTrees.Where(tree => tree.FilePath.StartsWith(root)))
        {
            compiled.Add(tree.FilePath);
            var model = compilation.GetSemanticModel(tree);
            foreach (var node in tree.GetRoot().DescendantNodes())
            {
                if (model.GetDeclaredSymbol(node) is IMethodSymbol declared && Definition(declared) is { } place)
                {
                    functions.TryAdd(place, []);
                }
                else if (CalledName(node) is { } name)
                {
                    AddCall(model.GetSymbolInfo(node), name, model.GetTypeInfo(node).Type?.Name);
                }
                if (node is ExpressionSyntax item && item.Parent.IsKind(SyntaxKind.CollectionInitializerExpression))
                {
                    AddCall(model.GetCollectionInitializerSymbolInfo(item), item.GetFirstToken(), "Add");
                }
            }
            var trivia = tree.GetRoot().DescendantTrivia();
            foreach (var text in trivia.Where(it => it.IsKind(SyntaxKind.DisabledTextTrivia)))
            {
                AddUnknown(tree.FilePath, LineOf(text.GetLocation()), text.ToString());
            }
        }
    }

    public void AddUnlessCompiled(string path)
    {
        if (!compiled.Contains(path))
        {
            AddUnknown(path, 1, File.ReadAllText(path));
        }
    }

    public object Contents()
    {
        var names = functions.Keys.Select(place => place.Name).ToHashSet();
        return new
        {
            functions = functions.Select(it => new
            {
                name = it.Key.Name,
                path = it.Key.Path,
                line = it.Key.Line,
                calls = it.Value.Select(call => new object[] { call.Path, call.Line }),
            }),
            unknown = unknown.Where(it => names.Contains(it.Name))
                .Select(it => new object[] { it.Path, it.Line, it.Name }),
        };
    }

    /// <summary><c>new(..)</c> and an initializer only imply the name of what they call.</summary>
    void AddCall(SymbolInfo found, SyntaxToken word, string? implied)
    {
        var site = PlaceOf(word);
        if (found.Symbol is not IMethodSymbol method)
        {
            var candidates = found.CandidateSymbols.OfType<IMethodSymbol>().Select(Definition).Select(it => it?.Name);
            var names = candidates.Append(implied).Append(site.Name);
            unknown.UnionWith(names.OfType<string>().Select(it => site with { Name = it }));
        }
        else if (Definition(method) is { } place)
        {
            functions.TryAdd(place, []);
            functions[place].Add((site.Path, site.Line));
        }
    }

    void AddUnknown(string path, int firstLine, string text)
    {
        foreach (var (index, line) in text.Split('\n').Index())
        {
            var words = Regex.Matches(line, @"\w+").Select(word => word.Value);
            unknown.UnionWith(words.Select(word => (Path.GetRelativePath(root, path), firstLine + index, word)));
        }
    }

    /// <summary>Null for what the compiler generates, and for what a library defines.</summary>
    Place? Definition(IMethodSymbol method)
    {
        method = (method.ReducedFrom ?? method).OriginalDefinition;
        var declaration = (method.PartialImplementationPart ?? method).DeclaringSyntaxReferences.FirstOrDefault();
        return declaration?.GetSyntax() switch
        {
            { } outside when !outside.SyntaxTree.FilePath.StartsWith(root) => null,
            MethodDeclarationSyntax it => PlaceOf(it.Identifier),
            ConstructorDeclarationSyntax it => PlaceOf(it.Identifier),
            LocalFunctionStatementSyntax it => PlaceOf(it.Identifier),
            _ => null,
        };
    }

    /// <summary>The word by which a node calls something, if it does.</summary>
    static SyntaxToken? CalledName(SyntaxNode node) => node switch
    {
        InvocationExpressionSyntax it => LastName(it.Expression),
        ObjectCreationExpressionSyntax it => LastName(it.Type),
        AttributeSyntax it => LastName(it.Name),
        ImplicitObjectCreationExpressionSyntax it => it.NewKeyword,
        ConstructorInitializerSyntax it => it.ThisOrBaseKeyword,
        PrimaryConstructorBaseTypeSyntax it => it.ArgumentList.OpenParenToken,
        _ => null,
    };

    static SyntaxToken? LastName(ExpressionSyntax expression) => expression switch
    {
        SimpleNameSyntax it => it.Identifier,
        MemberAccessExpressionSyntax it => it.Name.Identifier,
        MemberBindingExpressionSyntax it => it.Name.Identifier,
        QualifiedNameSyntax it => it.Right.Identifier,
        AliasQualifiedNameSyntax it => it.Name.Identifier,
        _ => null,
    };

    Place PlaceOf(SyntaxToken name) =>
        (Path.GetRelativePath(root, name.SyntaxTree!.FilePath), LineOf(name.GetLocation()), name.Text);

    static int LineOf(Location location) => location.GetLineSpan().StartLinePosition.Line + 1;
}
