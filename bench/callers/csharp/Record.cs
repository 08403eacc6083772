// Prints the answer key of a checkout. Arguments: the SDK's folder, the checkout, and the reference assemblies.

global using System;
global using System.Collections.Generic;
global using System.IO;
global using System.Linq;
global using Microsoft.CodeAnalysis;
global using Microsoft.CodeAnalysis.CSharp;
using System.Runtime.Loader;
using System.Text.Json;

AssemblyLoadContext.Default.Resolving += (context, name) =>
{
    var path = Path.Combine(args[0], $"{name.Name}.dll");
    return File.Exists(path) ? context.LoadFromAssemblyPath(path) : null;
};
Record(args[0], args[1], args[2..]);

// Apart from the statements above, since Roslyn can be loaded only after they have run.
static void Record(string sdk, string root, string[] references)
{
    IEnumerable<string> Files(string pattern) =>
        Directory.EnumerateFiles(root, pattern, new EnumerationOptions { RecurseSubdirectories = true }).Order();

    var (projects, key) = (new Projects(sdk, references), new Key(root));
    foreach (var compilation in Files("*.csproj").Select(projects.Compile).OfType<Compilation>())
    {
        key.AddCalls(compilation);
    }
    foreach (var path in new[] { "*.cs", "*.csx", "*.razor", "*.cshtml" }.SelectMany(Files))
    {
        key.AddUnlessCompiled(path);
    }
    Console.WriteLine(JsonSerializer.Serialize(key.Contents()));
}
