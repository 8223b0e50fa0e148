using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text.RegularExpressions;
using System.Threading;
using RoshamboCompanion;
using UnityEngine;

/// <summary>The real daemon, the bridge, and a frame loop whose frames vary by 30%.</summary>
internal sealed class Game : IDisposable
{
    public readonly RoshamboBridge Bridge = new RoshamboBridge { Autoplay = true, AutoplayDelay = 1.5f };
    /// <summary>Every schedule that an overlay was pushed.</summary>
    public readonly List<JsonObject> Pushes = new List<JsonObject>();
    public readonly Dictionary<string, JsonObject> Schedules = new Dictionary<string, JsonObject>();
    public readonly List<string> Warnings = new List<string>();

    private static readonly string[] Bombs = File.ReadAllLines("tests/data/module-answers.jsonl");
    private readonly System.Random _random = new System.Random(1);
    private readonly int _fps;
    private readonly string _options;
    private readonly DaemonClient _overlay;
    private Process _daemon;
    private string _port = "0";
    private int _modules;

    public Game(int fps, string options = "")
    {
        _fps = fps;
        _options = options;
        StartDaemon();
        Bridge.Url = "ws://127.0.0.1:" + _port + "/ws";
        _overlay = new DaemonClient(Bridge.Url);
        _overlay.Connected += () => _overlay.Send(new JsonObject { { "type", "subscribe" } });
        _overlay.Disconnected += Schedules.Clear;
        _overlay.Received += Watch;
        Application.logMessageReceived += (line, trace, type) => { if (type == LogType.Warning) Warnings.Add(line); };
        Call("OnEnable");
    }

    public void StartDaemon()
    {
        var start = new ProcessStartInfo(Environment.GetEnvironmentVariable("DAEMON"), "serve --log-level off --port " + _port + " " + _options);
        start.UseShellExecute = false;
        start.RedirectStandardOutput = true;
        _daemon = Process.Start(start);
        _port = Regex.Match(_daemon.StandardOutput.ReadLine(), @":(\d+)/ws").Groups[1].Value;
    }

    public void StopDaemon()
    {
        if (!_daemon.HasExited) _daemon.Kill();
        _daemon.WaitForExit();
    }

    public Roshambo Add(int bomb) { return new Roshambo(Json.Parse(Bombs[bomb]), ++_modules); }

    /// <summary>A field of module N's schedule, as JSON.</summary>
    public string Shown(int number, string field)
    {
        JsonObject schedule;
        return Schedules.TryGetValue(number.ToString(), out schedule) ? Json.Write(schedule.Get(field)).Trim('"') : null;
    }

    public void RunUntil(string what, Func<bool> isDone)
    {
        for (float seconds = 0; !isDone(); seconds += Frame()) Check.That(seconds < 60, what + " " + string.Join("; ", Warnings.ToArray()));
    }

    public void RunFor(float seconds)
    {
        while (seconds > 0) seconds -= Frame();
    }

    /// <summary>As Unity does, it calls a private method by its name.</summary>
    public void Call(string method)
    {
        typeof(RoshamboBridge).GetMethod(method, BindingFlags.Instance | BindingFlags.NonPublic).Invoke(Bridge, null);
    }

    public void Dispose() { StopDaemon(); }

    // Game time does not depend on how long the sleep really takes, so a busy machine changes no result.
    private float Frame()
    {
        float seconds = Time.unscaledDeltaTime = (0.7f + 0.6f * (float)_random.NextDouble()) / _fps;
        Thread.Sleep((int)Math.Ceiling(seconds * 1000));
        Time.time += seconds * Time.timeScale;
        foreach (Roshambo module in UnityEngine.Object.FindObjectsOfType<Roshambo>()) module.Frame();
        Call("LateUpdate");
        _overlay.Poll();
        return seconds;
    }

    private void Watch(JsonObject message)
    {
        foreach (JsonObject gone in (message.List("modules") ?? new List<object>()).Cast<JsonObject>()) Schedules.Remove(gone.Text("module"));
        IEnumerable<object> schedules = message.Text("type") == "schedule" ? new List<object> { message } : message.List("schedules");
        foreach (JsonObject schedule in (schedules ?? new object[0]).Cast<JsonObject>())
        {
            Pushes.Add(schedule);
            Schedules[schedule.Text("module")] = schedule;
        }
    }
}
