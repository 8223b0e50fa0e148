using System;
using System.Collections;
using System.Linq;
using RoshamboCompanion;
using UnityEngine;

/// <summary>
/// A frame-stepped stand-in for the module, written from its measured behaviour. It solves nothing:
/// its answer is that of a bomb in tests/data.
/// </summary>
public class Roshambo : MonoBehaviour
{
    private static readonly string[] Gestures = { "Rock", "Paper", "Scissors" };
    private static readonly int[] WaitsMs =
    {
        569, 384, 387, 401, 412, 261, 291, 267, 378, 380, 375, 408, 460, 358, 357,
        382, 380, 332, 354, 349, 348, 317, 330, 308, 328, 358, 344, 320, 334, 325,
    };

    // The fields that the bridge reads.
    public KMBombInfo Bomb = new KMBombInfo();
    public KMSelectable[] InputKMS = Gestures.Select(it => new GameObject().AddComponent<KMSelectable>()).ToArray();
    private readonly int[] InputColours = new int[3];
    private readonly int ModuleId;
    private object AnimationCoroutine;

    public readonly KMBombModule Module = new KMBombModule { ModuleType = "Roshambo" };
    public readonly ModBombComponent InGame = new ModBombComponent();
    public readonly bool[] Held = new bool[3];
    public readonly JsonObject Measured;
    public readonly string[] Answer;
    public int Strikes, Presses, Checks;
    public bool IsSolved, IsSilent;
    /// <summary>What the game does on a strike, before the module logs it.</summary>
    public Action OnStrike = () => { };

    private int _waitsDone;
    private float _due, _lockedUntil;
    private bool _hasLost, _hasStarted;
    private IEnumerator _twitchPlayer;

    public Roshambo(JsonObject measured, int number)
    {
        Measured = measured;
        ModuleId = number;
        Answer = measured.List("moves").Select(it => Capital((string)it)).ToArray();
        new GameObject().Attach(Module).gameObject.Attach(this).gameObject.Attach(InGame).gameObject.AddComponent<KMSelectable>();
        Module.OnPass = () => InGame.IsSolved = true;
        var edgework = (JsonObject)measured["edgework"];
        Func<string, object, string> widget = (name, value) => Json.Write(new JsonObject { { name, value } });
        Bomb.Widgets["serial"] = new[] { widget("serial", edgework["serial"]) }.ToList();
        Bomb.Widgets["batteries"] = edgework.List("battery_holders").Select(it => widget("numbatteries", it)).ToList();
        Bomb.Widgets["ports"] = edgework.List("port_plates").Select(it => widget("presentPorts", it)).ToList();
        Bomb.Widgets["indicator"] = edgework.List("indicators").Cast<JsonObject>()
            .Select(it => Json.Write(new JsonObject { { "label", it["label"] }, { "on", it["lit"].ToString() } })).ToList();
    }

    public bool IsRunning { get { return AnimationCoroutine != null; } }

    /// <summary>
    /// The module's side of Twitch Plays' forced solve. It stops the fanfare without a word, and from the
    /// next frame on plays a new one through the buttons' handlers.
    /// </summary>
    public void ForceSolve()
    {
        AnimationCoroutine = null;
        Array.Clear(Held, 0, Held.Length);
        _twitchPlayer = PlayAsTwitch();
    }

    private IEnumerator PlayAsTwitch()
    {
        yield return null;
        InputKMS[0].OnInteract();
        InputKMS[0].OnInteractEnded();
        for (int round = 0; round < Answer.Length && IsRunning; round++)
        {
            KMSelectable button = InputKMS[Array.IndexOf(Gestures, Answer[round])];
            button.OnInteract();
            while (IsRunning && Checks == round) yield return null;
            button.OnInteractEnded();
        }
    }

    public void Frame()
    {
        if (!_hasStarted) Start();
        if (_twitchPlayer != null && !_twitchPlayer.MoveNext()) _twitchPlayer = null;
        if (!IsRunning || Time.time < _due) return;
        if (_hasLost || ++_waitsDone == WaitsMs.Length)
        {
            End();
            return;
        }
        _due = Time.time + WaitsMs[_waitsDone] / 1000f;
        if (_waitsDone < 12 || _waitsDone % 4 != 0) return;
        Log("Played: " + HeldName());
        // Read again after the line, so that a bridge that acts inside the log callback loses.
        _hasLost = HeldName() != Answer[Checks++];
    }

    private void Start()
    {
        _hasStarted = true;
        foreach (int gesture in Enumerable.Range(0, 3)) PlaceButton(gesture);
        Log("Full seeding of the tournament: " + Measured.Get("key"));
        Log("Your solution to winning the tournament: " + string.Join(", ", Answer));
    }

    private void PlaceButton(int gesture)
    {
        var button = (JsonObject)((JsonObject)Measured["buttons"])[Gestures[gesture].ToLowerInvariant()];
        string position = button.Text("position");
        InputKMS[gesture].transform.localPosition = new Vector3
        {
            x = position.EndsWith("left") ? -0.055f : position.EndsWith("right") ? 0.055f : 0,
            y = 0.015f,
            z = position.StartsWith("top") ? 0.055f : position.StartsWith("bottom") ? -0.055f : 0,
        };
        InputColours[gesture] = 2 + Array.IndexOf(new[] { "red", "yellow", "blue" }, button.Text("color"));
        InputKMS[gesture].OnInteract = () => Press(gesture);
        InputKMS[gesture].OnInteractEnded = () => Held[gesture] = false;
        Log("The " + Gestures[gesture] + " button is " + position + " and is " + button["color"] + ".");
    }

    private bool Press(int gesture)
    {
        Presses++;
        Held[gesture] = true;
        if (IsRunning || IsSolved || Time.time < _lockedUntil) return false;
        AnimationCoroutine = new object();
        _waitsDone = Checks = 0;
        _hasLost = false;
        _due = Time.time + WaitsMs[0] / 1000f;
        Log("Entering the tournament");
        return false;
    }

    private void End()
    {
        AnimationCoroutine = null;
        IsSolved = !_hasLost;
        if (_hasLost) Strikes++;
        if (_hasLost) OnStrike();
        _lockedUntil = Time.time + 3.026f;
        Log(IsSolved ? "The Rock Paper Wizard has been dethroned!" : "The Rock Paper Wizard wins again!");
        if (IsSolved) Module.OnPass();
    }

    private string HeldName() { return Gestures.ElementAtOrDefault(Array.IndexOf(Held, true)) ?? "Nothing"; }

    private static string Capital(string word) { return char.ToUpperInvariant(word[0]) + word.Substring(1); }

    private void Log(string line)
    {
        if (!IsSilent) Debug.Log("[Roshambo #" + ModuleId + "] " + line);
    }
}
