using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;
using static Noiseloom.Tests.Program;

namespace Noiseloom.Tests
{
    /// <summary>Compares each function, struct and constant of the wrapper with the header's, by names, order and types.</summary>
    internal sealed class Declarations
    {
        private const BindingFlags Any = BindingFlags.Public | BindingFlags.NonPublic;

        private static readonly Dictionary<string, Type[]> Primitives = new()
        {
            ["void"] = new[] { typeof(void) },
            ["char"] = new[] { typeof(byte) },
            ["uint8_t"] = new[] { typeof(byte) },
            ["uint16_t"] = new[] { typeof(ushort) },
            ["int32_t"] = new[] { typeof(int) },
            ["uint32_t"] = new[] { typeof(uint), typeof(int) },
            ["uint64_t"] = new[] { typeof(ulong), typeof(long) },
            ["int64_t"] = new[] { typeof(long) },
            ["size_t"] = new[] { typeof(nuint) },
            ["float"] = new[] { typeof(float) },
            ["double"] = new[] { typeof(double) },
        };

        private readonly string header;
        private readonly Dictionary<string, string> structs;
        private readonly Dictionary<string, uint> constants;
        /// <summary>The wrapper's type for each of the header's that has been met.</summary>
        private readonly Dictionary<string, Type> met = new();

        private Declarations(string text)
        {
            header = Regex.Replace(text, @"//.*|\bconst\b|\bstruct\b", "");
            header = Regex.Replace(header, @"void \(\*(\w+)\)\(void\)", "void *$1");
            structs = Regex.Matches(header, @"typedef\s+(\w+) \{([^}]*)\}").ToDictionary(it => it.Groups[1].Value, it => it.Groups[2].Value);
            constants = Regex.Matches(header, @"#define NOISELOOM_(\w+) (\d+)")
                .ToDictionary(it => Plain(it.Groups[1].Value), it => uint.Parse(it.Groups[2].Value));
        }

        internal static void Run(string header)
        {
            int functions = new Declarations(header).Compare();
            (string, string)[] changes =
            {
                ("uint64_t seed,", "uint32_t seed,"),
                ("uint32_t size[3];", "uint32_t size[4];"),
                ("double length;", "double length; double width;"),
                ("size_t vertex_count;", "size_t vertex_number;"),
                ("NOISELOOM_PLANE_YZ 2", "NOISELOOM_PLANE_YZ 3"),
                ("NOISELOOM_SECTION_SIDE 16", "NOISELOOM_SECTION_SIDE 32"),
                ("const struct NoiseloomLod *lod", "struct NoiseloomLod lod"),
                ("const struct NoiseloomMesh *mesh", "const struct NoiseloomBricks *mesh"),
                ("noiseloom_version(void);", "noiseloom_version(void);\nvoid noiseloom_more(void);"),
            };
            foreach ((string before, string after) in changes)
                Throws<InvalidOperationException>(() => new Declarations(header.Replace(before, after)).Compare());
            Console.WriteLine($"{functions} functions are declared as in the header");
        }

        private static string Plain(string name) => name.Replace("_", "").ToUpperInvariant();

        private static string[] Split(string list, char separator) =>
            list.Split(separator, StringSplitOptions.RemoveEmptyEntries | StringSplitOptions.TrimEntries);

        private int Compare()
        {
            MethodInfo[] methods = typeof(NoiseStack).Assembly.GetType("Noiseloom.Native").GetMethods(Any | BindingFlags.Static);
            // The noiseloom_value_ functions only fill in a struct, which the wrapper does itself.
            MatchCollection functions = Regex.Matches(header, @"(\w+) (\**)(noiseloom_(?!value_)\w+)\(([^)]*)\);");
            Assert(methods.Length == functions.Count, $"the header has {functions.Count} functions, and the wrapper {methods.Length}");
            foreach (GroupCollection parts in functions.Select(it => it.Groups))
            {
                MethodInfo method = methods.Single(it => it.Name == parts[3].Value);
                CompareType(parts[1].Value, parts[2].Length, method.ReturnType, method.Name);
                string[] parameters = Split(parts[4].Value == "void" ? "" : parts[4].Value, ',');
                CompareList(parameters, method.GetParameters().Select(it => (it.Name == "result" ? "out" : it.Name, it.ParameterType)), method.Name);
            }

            CompareType("NoiseloomVkBricksStatus", 0, typeof(VulkanBricksStatus), "statuses");
            CompareType("NoiseloomVkMeshStatus", 0, typeof(VulkanMeshStatus), "statuses");
            CompareType("NoiseloomVkScatterStatus", 0, typeof(VulkanScatterStatus), "statuses");
            CompareConstant(nameof(NoiseStack.SectionSide), NoiseStack.SectionSide);
            CompareConstant(nameof(NoiseStack.SectionMixed), NoiseStack.SectionMixed);
            string[] lacking = constants.Keys.Concat(structs.Keys.Except(met.Keys)).ToArray();
            Assert(lacking.Length == 0, $"the wrapper lacks {string.Join(", ", lacking)}");
            return methods.Length;
        }

        private void CompareConstant(string name, int value) =>
            Assert(constants.Remove(Plain(name), out uint expected) && expected == (uint)value, $"the header has no {name} of {value}");

        private static FieldInfo[] Fields(Type type)
        {
            Assert(type.IsLayoutSequential && !type.IsPrimitive, $"{type} is no struct");
            return type.GetFields(Any | BindingFlags.Instance).OrderBy(it => it.MetadataToken).ToArray();
        }

        /// <summary>What stands for an array in a struct: a fixed buffer, or a vector.</summary>
        private static Type[] Elements(Type type) => type.IsDefined(typeof(UnsafeValueTypeAttribute))
            ? Enumerable.Repeat(Fields(type)[0].FieldType, Marshal.SizeOf(type) / Marshal.SizeOf(Fields(type)[0].FieldType)).ToArray()
            : Array.ConvertAll(Fields(type), it => it.FieldType);

        private void CompareList(string[] declarations, IEnumerable<(string Name, Type Type)> members, string owner)
        {
            Assert(declarations.Length == members.Count(), $"{owner} must have {declarations.Length} members");
            foreach ((string declaration, (string name, Type type)) in declarations.Zip(members))
            {
                GroupCollection parts = Regex.Match(declaration, @"^(\w+)([\s*]+)(\w+)(?:\[(\d+)\])?$").Groups;
                string place = $"{declaration} in {owner}";
                Assert(Plain(name) == Plain(parts[3].Value), $"{place} is named {name}");
                Type[] elements = parts[4].Success ? Elements(type) : new[] { type };
                Assert(!parts[4].Success || elements.Length == int.Parse(parts[4].Value), $"{place} has {elements.Length} elements");
                foreach (Type element in elements) CompareType(parts[1].Value, parts[2].Value.Count(it => it == '*'), element, place);
            }
        }

        private void CompareType(string name, int pointers, Type type, string place)
        {
            string differs = $"{place} is {type}";
            bool isOpaque = name == "void" || header.Contains($" {name} {name};");
            if (pointers == 1 && isOpaque)
            {
                Assert(type == typeof(IntPtr) || (type.IsSubclassOf(typeof(SafeHandle)) && Meet(name, type) == type), differs);
            }
            else if (pointers > 0)
            {
                Assert(type.HasElementType, differs);
                CompareType(name, pointers - 1, type.GetElementType(), place);
            }
            else if (Primitives.TryGetValue(name, out Type[] allowed))
            {
                Assert(allowed.Contains(type), differs);
            }
            else if (met.TryGetValue(name, out Type known))
            {
                Assert(known == type, differs);
            }
            else if (structs.TryGetValue(name, out string body))
            {
                CompareList(Split(body, ';'), Fields(Meet(name, type)).Select(it => (it.Name, it.FieldType)), name);
            }
            else
            {
                Assert(header.Contains($"typedef uint32_t {name};") && type.IsEnum && Enum.GetUnderlyingType(type) == typeof(int), differs);
                foreach (object value in Enum.GetValues(Meet(name, type))) CompareConstant(name["Noiseloom".Length..] + value, (int)value);
            }
        }

        private Type Meet(string name, Type type) => met.TryAdd(name, type) ? type : met[name];
    }
}
