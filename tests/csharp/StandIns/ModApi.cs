// Our own stand-in for KMFramework. The mod is compiled against it, so whatever is public here must
// be declared exactly as in the mod API. It does not ship.

using System;
using System.Collections.Generic;
using System.Reflection;
using System.Runtime.CompilerServices;
using UnityEngine;

[assembly: AssemblyVersion("1.0.0.0")]
[assembly: InternalsVisibleTo("tests")]

public class KMService : MonoBehaviour { }

public class KMModSettings : MonoBehaviour
{
    public string Settings, SettingsPath;
}

public class KMBombModule : MonoBehaviour
{
    public delegate bool KMPassEvent();
    public string ModuleType;
    public KMPassEvent OnPass;
}

public class KMBombInfo : MonoBehaviour
{
    public delegate void KMBombSolvedDelegate();
    public KMBombSolvedDelegate OnBombSolved, OnBombExploded;
    internal readonly Dictionary<string, List<string>> Widgets = new Dictionary<string, List<string>>();

    public List<string> QueryWidgets(string queryKey, string queryInfo) { return Widgets[queryKey]; }
}

public class KMSelectable : MonoBehaviour
{
    public delegate bool OnInteractHandler();
    public OnInteractHandler OnInteract;
    public Action OnInteractEnded, OnFocus, OnDefocus;
}
