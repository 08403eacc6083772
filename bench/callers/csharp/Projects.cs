using System.Runtime.CompilerServices;
using Microsoft.Build.Construction;
using Microsoft.Build.Evaluation;
using Microsoft.Build.Exceptions;
using Project = Microsoft.Build.Evaluation.Project;

/// <summary>Compiles each project as MSBuild describes it, against the SDK's own libraries and no package.</summary>
class Projects(string sdk, string[] references)
{
    readonly MetadataReference[] libraries = [.. references.Select(path => MetadataReference.CreateFromFile(path))];
    readonly Dictionary<string, Compilation?> compiled = [];

    /// <summary>Null for a project that cannot be read, or that references itself.</summary>
    public Compilation? Compile(string path)
    {
        if (compiled.TryAdd(path, null))
        {
            try
            {
                compiled[path] = Compile(Evaluate(path));
            }
            catch (InvalidProjectFileException error)
            {
                Console.Error.WriteLine($"left out {path}: {error.Message}");
            }
        }
        return compiled[path];
    }

    Project Evaluate(string path)
    {
        var collection = new ProjectCollection();
        var xml = ProjectRootElement.Open(path, collection);
        // An SDK that comes as a package, as MSTest's does, builds on the plain one.
        if (xml.Sdk != "" && !Directory.Exists(Path.Combine(sdk, "Sdks", xml.Sdk)))
        {
            xml.Sdk = "Microsoft.NET.Sdk";
        }
        var project = new Project(xml, null, null, collection, ProjectLoadSettings.IgnoreMissingImports);
        var frameworks = Split(project.GetPropertyValue("TargetFrameworks"));
        if (frameworks.Length > 0)
        {
            project.SetGlobalProperty("TargetFramework", frameworks.MaxBy(MajorVersion));
            project.ReevaluateIfNecessary();
        }
        return project;
    }

    Compilation Compile(Project project)
    {
        var options = new CSharpParseOptions(LanguageVersion.Preview, preprocessorSymbols: Symbols(project));
        SyntaxTree Generated(IEnumerable<string> lines) => CSharpSyntaxTree.ParseText(string.Concat(lines), options);

        var trees = Paths(project, "Compile")
            .Select(path => CSharpSyntaxTree.ParseText(File.ReadAllText(path), options, path))
            .Append(Generated(project.GetItems("Using").Select(GlobalUsing)));
        var direct = Paths(project, "ProjectReference").Where(path => path.EndsWith(".csproj")).Select(Compile);
        var referenced = direct.OfType<Compilation>()
            .SelectMany(own => own.References.OfType<CompilationReference>().Select(it => it.Compilation).Append(own))
            .Distinct()
            .Select(other => other.ToMetadataReference());
        var name = project.GetPropertyValue("AssemblyName");
        var compilation = CSharpCompilation.Create(
            name == "" ? Path.GetFileNameWithoutExtension(project.FullPath) : name,
            trees,
            libraries.Concat(referenced),
            new CSharpCompilationOptions(OutputKind.ConsoleApplication, allowUnsafe: true));

        // Nothing is signed here, so each friend is named again without its key.
        var friends = compilation.Assembly.GetAttributes()
            .Where(attribute => attribute.AttributeClass?.Name == nameof(InternalsVisibleToAttribute))
            .SelectMany(attribute => attribute.ConstructorArguments.Select(argument => $"{argument.Value}"))
            .Concat(project.GetItems("InternalsVisibleTo").Select(item => item.EvaluatedInclude))
            .Select(friend => $"[assembly: {typeof(InternalsVisibleToAttribute)}(\"{friend.Split(',')[0]}\")]");
        return compilation.AddSyntaxTrees(Generated(friends));
    }

    static IEnumerable<string> Paths(Project project, string kind) =>
        project.GetItems(kind).Select(item => item.GetMetadataValue("FullPath")).Distinct().Where(File.Exists);

    static string GlobalUsing(ProjectItem item)
    {
        var isStatic = item.GetMetadataValue("Static").Equals("true", StringComparison.OrdinalIgnoreCase);
        var prefix = item.HasMetadata("Alias") ? $"{item.GetMetadataValue("Alias")} =" : isStatic ? "static" : "";
        return $"global using {prefix} global::{item.EvaluatedInclude};";
    }

    /// <summary>The project's own, and those that a target of the SDK would add.</summary>
    static IEnumerable<string> Symbols(Project project)
    {
        var major = MajorVersion(project.GetPropertyValue("TargetFramework"));
        var versions = Enumerable.Range(5, Math.Max(0, major - 4)).Select(version => $"NET{version}_0_OR_GREATER");
        return Split(project.GetPropertyValue("DefineConstants")).Concat(versions).Concat(major > 0 ? ["NET"] : []);
    }

    /// <summary>8 for <c>net8.0-android</c>, and 0 for .NET Framework and .NET Standard.</summary>
    static int MajorVersion(string framework) =>
        framework.Contains('.') && int.TryParse(framework.Split('.')[0].Replace("net", ""), out var major) ? major : 0;

    static string[] Split(string list) =>
        list.Split(';', StringSplitOptions.RemoveEmptyEntries | StringSplitOptions.TrimEntries);
}
