// Calls formingMagicSquare(s), in whichever class has it, with s in the form that it declares.
namespace JudgeDriver
{
    using System;
    using System.Collections.Generic;
    using System.IO;
    using System.Linq;
    using System.Reflection;

    static class Driver
    {
        const BindingFlags Any = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Static
            | BindingFlags.Instance | BindingFlags.DeclaredOnly;

        static readonly Queue<string> Cells = new Queue<string>(
            Console.In.ReadToEnd().Split((char[])null, StringSplitOptions.RemoveEmptyEntries));

        static void Main()
        {
            MethodInfo method = typeof(Driver).Assembly.GetTypes().SelectMany(type => type.GetMethods(Any))
                .First(one => one.Name == "{{function}}" && one.GetParameters().Length == 1);
            object owner = method.IsStatic ? null : Activator.CreateInstance(method.DeclaringType, true);
            object[] grid = { Read(method.GetParameters()[0].ParameterType, 9) };
            try
            {
                object cost = method.Invoke(owner, grid);
                // A function that returns nothing has printed its answer.
                if (cost != null) File.WriteAllText(Environment.GetEnvironmentVariable("JUDGE_RESULT"), cost + "\n");
            }
            catch (TargetInvocationException thrown)
            {
                System.Runtime.ExceptionServices.ExceptionDispatchInfo.Capture(thrown.InnerException).Throw();
            }
        }

        static Type ItemOf(Type type)
        {
            return type.IsArray ? type.GetElementType() : type.GetGenericArguments().FirstOrDefault();
        }

        // Reads a value of the given type that holds this many of the grid's cells.
        static object Read(Type type, int cells)
        {
            Type item = ItemOf(type);
            if (item == null) return Convert.ChangeType(Cells.Dequeue(), type);
            if (type.IsArray && type.GetArrayRank() == 2)
            {
                Array table = Array.CreateInstance(item, 3, 3);
                for (int at = 0; at < 9; at++) table.SetValue(Read(item, 1), at / 3, at % 3);
                return table;
            }
            int length = ItemOf(item) == null ? cells : 3;
            Array items = Array.CreateInstance(item, length);
            for (int at = 0; at < length; at++) items.SetValue(Read(item, cells / length), at);
            return type.IsArray ? items : Activator.CreateInstance(typeof(List<>).MakeGenericType(item), new object[] { items });
        }
    }
}
