#nullable enable
using System;
using System.Globalization;
using static Noiseloom.Interop;

namespace Noiseloom
{
    /// <summary>A node of a graph. It keeps what it reads alive, so those can be disposed of at once.</summary>
    public sealed unsafe class NoiseNode : NoiseloomHandle
    {
        private NoiseNode(IntPtr pointer) : base(pointer) { }

        private protected override void Free() => Native.noiseloom_node_free(handle);

        /// <summary>A node of a type in the <see cref="Catalogue"/>. Keys that are left out have their defaults.</summary>
        public static NoiseNode Build(string type, params (string Key, NodeValue Value)[] values)
        {
            using var scope = new Scope();
            NativeValue* native = NodeValue.Pin(scope, Given(values, nameof(values)));
            Check(Native.noiseloom_node_new(CString(type, nameof(type)), native, (nuint)values.Length, out IntPtr made));
            return new NoiseNode(made);
        }

        /// <summary>An output of a stack, to build on. It has none of the stack's run-time settings.</summary>
        public static NoiseNode FromStack(NoiseStack stack, string output)
        {
            Check(Native.noiseloom_node_from_stack(stack, CString(output, nameof(output)), out IntPtr made));
            return new NoiseNode(made);
        }
    }

    /// <summary>The value of an input or a setting. Numbers, flags, text and nodes convert to it.</summary>
    public sealed unsafe class NodeValue
    {
        private readonly Func<Scope, NativeValue> pin;

        private NodeValue(Func<Scope, NativeValue> pin) => this.pin = pin;

        /// <summary>A number. As an input, it is a constant.</summary>
        public static implicit operator NodeValue(double number) =>
            new NodeValue(_ => new NativeValue { Kind = ValueKind.Number, Number = number });

        /// <summary>A whole number.</summary>
        public static implicit operator NodeValue(long whole) => new NodeValue(_ => new NativeValue { Kind = ValueKind.Whole, Whole = whole });

        /// <summary>A whole number.</summary>
        public static implicit operator NodeValue(int whole) => (long)whole;

        /// <summary>A whole number.</summary>
        public static implicit operator NodeValue(uint whole) => (long)whole;

        /// <summary>A seed.</summary>
        public static implicit operator NodeValue(ulong whole) =>
            whole <= long.MaxValue ? (NodeValue)(long)whole : whole.ToString(CultureInfo.InvariantCulture);

        /// <summary>A flag.</summary>
        public static implicit operator NodeValue(bool flag) =>
            new NodeValue(_ => new NativeValue { Kind = ValueKind.Flag, Whole = flag ? 1 : 0 });

        /// <summary>A keyword or a name.</summary>
        public static implicit operator NodeValue(string text) =>
            new NodeValue(scope => new NativeValue { Kind = ValueKind.Text, Text = scope.Text(text, nameof(text)) });

        /// <summary>An input.</summary>
        public static implicit operator NodeValue(NoiseNode node) =>
            new NodeValue(scope => new NativeValue { Kind = ValueKind.Node, Node = scope.Hold(Given(node, nameof(node))) });

        /// <summary>A vector, the points of a curve, inputs or layers.</summary>
        public static NodeValue List(params NodeValue[] items) =>
            Of(ValueKind.List, Array.ConvertAll(Given(items, nameof(items)), item => ("", item)));

        /// <summary>The keys of one layer, with their values.</summary>
        public static NodeValue Table(params (string Key, NodeValue Value)[] items) =>
            Of(ValueKind.Table, Given(items, nameof(items)).AsSpan().ToArray());

        private static NodeValue Of(ValueKind kind, (string, NodeValue)[] items) =>
            new NodeValue(scope => new NativeValue { Kind = kind, Items = Pin(scope, items), Count = (nuint)items.Length });

        internal static NativeValue* Pin(Scope scope, (string Key, NodeValue Value)[] values) => scope.Pin(values, it =>
        {
            NativeValue value = Given(it.Value, nameof(values)).pin(scope);
            value.Key = scope.Text(it.Key, nameof(values));
            return value;
        });
    }
}
