using System;
using System.Reflection;

namespace RoshamboCompanion
{
    /// <summary>
    /// Reaches the game's own classes, which the mod API does not offer. It uses reflection, so that the
    /// bridge still reports after an update of the game has changed them.
    /// </summary>
    internal static class GameClasses
    {
        private const string InGame = ", Assembly-CSharp";
        private const BindingFlags AnyMember =
            BindingFlags.Instance | BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.FlattenHierarchy;

        public static Type Find(string name)
        {
            Type type = Type.GetType(name + InGame);
            if (type == null) throw new TypeLoadException("the game has no class " + name);
            return type;
        }

        public static FieldInfo Field(Type type, string name) { return Require(type.GetField(name, AnyMember), type, name); }

        public static PropertyInfo Property(Type type, string name) { return Require(type.GetProperty(name, AnyMember), type, name); }

        public static MethodInfo Method(Type type, string name) { return Require(type.GetMethod(name, AnyMember), type, name); }

        /// <summary>The one object of a manager class.</summary>
        public static object InstanceOf(string name)
        {
            Type type = Find(name);
            return Require(Property(type, "Instance").GetValue(null, null), type, "Instance");
        }

        /// <summary>Whether the player holds VR controllers, with which they may touch a button without selecting its module.</summary>
        public static bool UsesMotionControls()
        {
            object input = InstanceOf("KTInputManager");
            return (bool)Method(input.GetType(), "IsMotionControlMode").Invoke(input, null);
        }

        private static T Require<T>(T member, Type type, string name) where T : class
        {
            if (member == null) throw new MissingMemberException("the game's class " + type.Name + " has no " + name);
            return member;
        }
    }
}
