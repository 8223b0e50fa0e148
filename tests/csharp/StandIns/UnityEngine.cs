// Our own stand-in for UnityEngine.CoreModule. The mod is compiled against it, so whatever is public
// here must be declared exactly as in Unity, down to fields and properties. It does not ship.

using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;

[assembly: InternalsVisibleTo("tests")]
[assembly: InternalsVisibleTo("UnityEngine.TextRenderingModule")]

namespace UnityEngine
{
    public class Object
    {
        internal static readonly List<Object> Scene = new List<Object>();
        internal static int Searches;
        private bool _isDestroyed;

        // Unity promises no order.
        public Object() { Scene.Insert(0, this); }

        public static T[] FindObjectsOfType<T>() where T : Object
        {
            Searches++;
            return Scene.OfType<T>().ToArray();
        }

        public static void Destroy(Object target)
        {
            target._isDestroyed = true;
            Scene.Remove(target);
            var whole = target as GameObject;
            if (ReferenceEquals(whole, null)) return;
            foreach (Transform child in Scene.OfType<Transform>().Where(it => it.Parent == whole.transform).ToArray()) Destroy(child.gameObject);
            whole.Components.ForEach(Destroy);
        }

        // As in Unity, what is destroyed equals null.
        private static object Live(Object it) { return ReferenceEquals(it, null) || it._isDestroyed ? null : it; }
        public static bool operator ==(Object one, Object other) { return ReferenceEquals(Live(one), Live(other)); }
        public static bool operator !=(Object one, Object other) { return !(one == other); }
        public override bool Equals(object other) { return ReferenceEquals(this, other); }
        public override int GetHashCode() { return base.GetHashCode(); }
    }

    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z)
        {
            this.x = x;
            this.y = y;
            this.z = z;
        }
    }

    public struct Color
    {
        public float r, g, b, a;

        public static Color black { get { return new Color { a = 1 }; } }
        public static Color green { get { return new Color { g = 1, a = 1 }; } }
        public static Color white { get { return new Color { r = 1, g = 1, b = 1, a = 1 }; } }
    }

    public sealed class GameObject : Object
    {
        internal readonly List<Component> Components = new List<Component>();

        public GameObject() : this("") { }

        public GameObject(string name)
        {
            transform = Attach(new Transform());
            activeInHierarchy = true;
        }

        public Transform transform { get; private set; }
        public bool activeInHierarchy { get; internal set; }

        public T AddComponent<T>() where T : Component
        {
            T component = Attach(Activator.CreateInstance<T>());
            component.Call("OnEnable");
            return component;
        }

        internal T Attach<T>(T component) where T : Component
        {
            component.gameObject = this;
            Components.Add(component);
            return component;
        }
    }

    public class Component : Object
    {
        public GameObject gameObject { get; internal set; }

        public Transform transform { get { return gameObject.transform; } }

        public T GetComponent<T>() { return gameObject.Components.OfType<T>().FirstOrDefault(); }

        public Component GetComponent(string type) { return gameObject.Components.FirstOrDefault(it => it.GetType().Name == type); }

        /// <summary>As Unity does, it calls a private method by its name, if there is one.</summary>
        internal void Call(string name)
        {
            var method = GetType().GetMethod(name, System.Reflection.BindingFlags.Instance | System.Reflection.BindingFlags.NonPublic);
            if (method != null) method.Invoke(this, null);
        }
    }

    public class Transform : Component
    {
        internal Transform Parent;

        internal Transform() { localScale = new Vector3(1, 1, 1); }

        public Vector3 position { get; set; }
        public Vector3 localPosition { get; set; }
        public Vector3 localEulerAngles { get; set; }
        public Vector3 localScale { get; set; }
        public Vector3 lossyScale { get { return localScale; } }

        public void SetParent(Transform parent, bool worldPositionStays) { Parent = parent; }
    }

    public class Behaviour : Component { }

    public class MonoBehaviour : Behaviour { }

    public sealed class Shader : Object
    {
        internal string Name;

        public static Shader Find(string name) { return new Shader { Name = name }; }
    }

    public class Material : Object
    {
        internal Material() { shader = Shader.Find("GUI/Text Shader"); }

        public Material(Material source) { shader = source.shader; }

        public Shader shader { get; set; }
    }

    public class Renderer : Component
    {
        public Material sharedMaterial { get; set; }
        public int sortingOrder { get; set; }
    }

    public class MeshRenderer : Renderer { }

    public static class Time
    {
        static Time() { timeScale = 1; }

        public static float time { get; internal set; }
        public static float unscaledDeltaTime { get; internal set; }
        public static float timeScale { get; set; }
    }

    public enum LogType { Error, Assert, Warning, Log, Exception }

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
