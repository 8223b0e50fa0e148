using RoshamboCompanion;
using UnityEngine;

/// <summary>
/// The script of the mod's service prefab. It has no namespace, because the mod kit's bundler drops
/// those, and no fields, so that the prefab need not describe any.
/// </summary>
public sealed class RoshamboBridgeService : MonoBehaviour
{
    private void Start()
    {
        KMModSettings file = GetComponent<KMModSettings>();
        var settings = new BridgeSettings(file == null ? null : file.Settings);
        foreach (string problem in settings.Problems) Debug.LogWarning(BridgeLog.Tag + "In its settings: " + problem);
        RoshamboBridge bridge = gameObject.AddComponent<RoshamboBridge>();
        bridge.Url = settings.Url;
        bridge.Autoplay = settings.Autoplay;
        bridge.AutoplayAll = settings.AutoplayAll;
        bridge.Cue = settings.Cue;

        // Players share their logs, and the query can hold a token.
        string address = settings.Url.Split('?')[0];
        string autoplay = settings.AutoplayAll ? "on for all modules" : OnOrOff(settings.Autoplay);
        string place = file == null ? "" : " Its settings are in " + file.SettingsPath;
        Debug.Log(BridgeLog.Tag + "Loaded. It reports to " + address + ", and autoplay is " + autoplay + ". The cue is " +
            OnOrOff(settings.Cue) + "." + place);
    }

    private static string OnOrOff(bool isOn) { return isOn ? "on" : "off"; }
}
