// Our own stand-ins for as much of the mod API as the bridge uses. They do not ship.

using System;
using System.Collections.Generic;
using UnityEngine;

public class KMBombModule : MonoBehaviour
{
    public string ModuleType;
}

public class KMBombInfo : MonoBehaviour
{
    public readonly Dictionary<string, List<string>> Widgets = new Dictionary<string, List<string>>();

    public List<string> QueryWidgets(string queryKey, string queryInfo) { return Widgets[queryKey]; }
}

public class KMSelectable : MonoBehaviour
{
    public delegate bool OnInteractHandler();
    public OnInteractHandler OnInteract;
    public Action OnInteractEnded;
}
