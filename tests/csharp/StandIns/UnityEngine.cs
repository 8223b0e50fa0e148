// Our own stand-ins for as much of Unity as the bridge uses. They do not ship.

using System;
using System.Collections.Generic;
using System.Linq;

namespace UnityEngine
{
    public class Object
    {
        public static readonly List<Object> Scene = new List<Object>();
        private bool _isDestroyed;

        public Object() { Scene.Add(this); }

        public static T[] FindObjectsOfType<T>() where T : Object { return Scene.OfType<T>().ToArray(); }

        public static void Destroy(Object target)
        {
            target._isDestroyed = true;
            Scene.Remove(target);
        }

        // As in Unity, what is destroyed equals null.
        private static object Live(Object it) { return ReferenceEquals(it, null) || it._isDestroyed ? null : it; }
        public static bool operator ==(Object one, Object other) { return ReferenceEquals(Live(one), Live(other)); }
        public static bool operator !=(Object one, Object other) { return !(one == other); }
        public override bool Equals(object other) { return ReferenceEquals(this, other); }
        public override int GetHashCode() { return base.GetHashCode(); }
    }

    public struct Vector3 { public float x, y, z; }

    public class Transform { public Vector3 localPosition; }

    public class Component : Object
    {
        public readonly Transform transform = new Transform();
        public readonly List<Component> Siblings = new List<Component>();

        public Component GetComponent(string type) { return Siblings.FirstOrDefault(it => it.GetType().Name == type); }
    }

    public class MonoBehaviour : Component { }

    public static class Time
    {
        public static float time, unscaledDeltaTime, timeScale = 1;
    }

    public enum LogType { Log, Warning }

    public static class Application
    {
        public delegate void LogCallback(string condition, string stackTrace, LogType type);
        public static event LogCallback logMessageReceived;

        internal static void Raise(object message, LogType type)
        {
            if (logMessageReceived != null) logMessageReceived(Convert.ToString(message), "", type);
        }
    }

    public static class Debug
    {
        public static void Log(object message) { Application.Raise(message, LogType.Log); }
        public static void LogWarning(object message) { Application.Raise(message, LogType.Warning); }
    }
}
