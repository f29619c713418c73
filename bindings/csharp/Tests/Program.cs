using System;
using System.IO;

namespace Noiseloom.Tests
{
    /// <summary>Runs every test, in the folder bindings/c/tests. The first that fails ends the program.</summary>
    internal static class Program
    {
        private static void Main()
        {
            Declarations.Run(File.ReadAllText("../include/noiseloom.h"));
            Values.Run(File.ReadAllLines("values.txt"));
            Behaviour.Run();
            OnVulkan.Run();
        }

        internal static NoiseStack World() => NoiseStack.Load("world.toml");

        internal static Region Cube(int x) => new Region(new Double3(16.0 * x, -8, 0), new Int3(16, 16, 16), 1);

        internal static void Assert(bool holds, string what)
        {
            if (!holds) throw new InvalidOperationException(what);
        }

        internal static T Throws<T>(Action action) where T : Exception
        {
            try
            {
                action();
            }
            catch (T error)
            {
                return error;
            }
            throw new InvalidOperationException($"no {typeof(T).Name} was thrown");
        }
    }
}
