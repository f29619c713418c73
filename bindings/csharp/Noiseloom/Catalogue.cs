#nullable enable
using System.Collections.Generic;
using static Noiseloom.Interop;

namespace Noiseloom
{
    /// <summary>What <see cref="NoiseNode.Build"/> takes.</summary>
    public static class Catalogue
    {
        /// <summary>Lists every type of node.</summary>
        public static unsafe IReadOnlyList<NodeType> NodeTypes()
        {
            Check(Native.noiseloom_catalogue(out NativeCatalogue catalogue));
            return Map(catalogue.Types, catalogue.TypeCount, type => new NodeType(type));
        }
    }

    /// <summary>A type of node, such as "noise" or "clamp".</summary>
    public sealed class NodeType
    {
        internal unsafe NodeType(NativeNodeType type)
        {
            (Name, Group, Help) = (Text(type.Name), Text(type.Group), Text(type.Help));
            Keys = Map(type.Keys, type.KeyCount, key => new NodeKey(key));
        }

        /// <summary>The type in stack files.</summary>
        public string Name { get; }

        /// <summary>A heading to list it under.</summary>
        public string Group { get; }

        /// <summary>What it computes, in one line of Markdown.</summary>
        public string Help { get; }

        /// <summary>Its inputs, and then its settings.</summary>
        public IReadOnlyList<NodeKey> Keys { get; }
    }

    /// <summary>An input or a setting, of a type of node or of a layer.</summary>
    public sealed class NodeKey
    {
        internal unsafe NodeKey(NativeKey key)
        {
            (Name, Help, Takes, IsRequired) = (Text(key.Name), Text(key.Help), Text(key.Takes), key.IsRequired != 0);
            Keys = Map(key.Keys, key.KeyCount, inner => new NodeKey(inner));
        }

        /// <summary>As in stack files.</summary>
        public string Name { get; }

        /// <summary>What it means, in one line of Markdown.</summary>
        public string Help { get; }

        /// <summary>The values that it takes, in words: "a number from 0 to 1".</summary>
        public string Takes { get; }

        /// <summary>Whether it must be given.</summary>
        public bool IsRequired { get; }

        /// <summary>If it takes a list of tables, the keys of those.</summary>
        public IReadOnlyList<NodeKey> Keys { get; }
    }
}
