using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace RoshamboCompanion
{
    /// <summary>Reports every Roshambo to the daemon. RoshamboBridgeService adds it to the game.</summary>
    public sealed class RoshamboBridge : MonoBehaviour
    {
        public string Url = DaemonClient.DefaultUrl;
        public bool Autoplay;
        /// <summary>Seconds from finding a module to playing it, so that the lights are on.</summary>
        public float AutoplayDelay = 8;

        private const float ScanSeconds = 1;
        // Bounds each queue and set, so that nothing grows over a long session.
        private const int MaxRemembered = 256;
        private const string ModuleTag = "[Roshambo #";
        /// <summary>The game's log lines that end every bomb in play, each with the bomb_event to send.</summary>
        private static readonly Dictionary<string, string> Endings = new Dictionary<string, string>
        {
            { "[Bomb] Boom", "exploded" },
            { "[State] OnRoundEnd()", "abandoned" },
            { "[MenuPage] ReturnToSetupRoom", "abandoned" },
        };

        private readonly Dictionary<TrackedModule, Autoplayer> _modules = new Dictionary<TrackedModule, Autoplayer>();
        private readonly List<KMBombModule> _seen = new List<KMBombModule>();
        private readonly Queue<string> _lines = new Queue<string>();
        private readonly Queue<JsonObject> _unsentClears = new Queue<JsonObject>();
        private readonly HashSet<string> _bombsReportedEnded = new HashSet<string>();
        private readonly HashSet<string> _logged = new HashSet<string>();
        private readonly FrameMeter _meter = new FrameMeter();
        private DaemonClient _client;
        private float _secondsUntilScan;
        /// <summary>One of the Endings, if the game logged one during this frame.</summary>
        private string _ending;
        private bool _isStarting;

        // Connecting waits for the first frame, so that whoever adds this component can still set its fields.
        private void OnEnable() { _isStarting = true; }

        private void Connect()
        {
            _isStarting = false;
            _client = new DaemonClient(Url);
            _client.Connected += SendEverything;
            _client.Disconnected += () => ForEachModule(module => module.Schedule = null);
            _client.Received += Receive;
            Application.logMessageReceived += NoteLine;
        }

        private void OnDisable()
        {
            Application.logMessageReceived -= NoteLine;
            // A module that has been played stays in _seen. Otherwise it would be taken for new, and played again.
            ForEachModule(module =>
            {
                if (module.IsUntouched) _seen.Remove(module.Reader.Module);
            });
            ForEachModule(Forget);
            _lines.Clear();
            _ending = null;
            if (_client != null) _client.Dispose();
            _client = null;
        }

        // This runs inside the module's own check, where touching a button could change the result.
        private void NoteLine(string line, string stackTrace, LogType type)
        {
            // The game's own messages end in a newline.
            line = (line ?? "").TrimEnd();
            if (_ending == null) Endings.TryGetValue(line, out _ending);
            if (line.StartsWith(ModuleTag, StringComparison.Ordinal) && _lines.Count < MaxRemembered) _lines.Enqueue(line);
        }

        // LateUpdate runs after the frame's coroutines, so a check is reported on the frame that made it.
        private void LateUpdate()
        {
            if (_isStarting) CatchErrors(Connect);
            if (_client == null) return;
            _meter.Count(Time.unscaledDeltaTime);
            CatchErrors(_client.Poll);
            _secondsUntilScan -= Time.unscaledDeltaTime;
            bool hasUntrackedLines = _lines.Count > 0 && _modules.Count == 0;
            if (_secondsUntilScan <= 0 || _ending != null || hasUntrackedLines) CatchErrors(Scan);
            while (_lines.Count > 0) Dispatch(_lines.Dequeue());
            if (_modules.Count > 0) ForEachModule(UpdateModule);
            _ending = null;
        }

        private void UpdateModule(TrackedModule module)
        {
            if (module.Reader.IsGone)
            {
                Forget(module);
                return;
            }
            module.ReportChanges();
            if (_ending != null) module.EndBomb(_ending);
            if (module.Ending != null && _bombsReportedEnded.Add(module.Bomb)) module.SendEnding();
            if (Autoplay) _modules[module].Play();
            else _modules[module].Stop();
        }

        private void Scan()
        {
            _secondsUntilScan = ScanSeconds;
            string error = _client.IsConnected ? null : _client.LastError;
            if (error != null && IsFirstTime(error)) Debug.Log("[Roshambo Bridge] Not connected, and trying on: " + error);
            // Unity's == is true once the object is destroyed.
            _seen.RemoveAll(seen => seen == null);
            foreach (KMBombModule found in FindObjectsOfType<KMBombModule>())
            {
                // In C# 4, a lambda would share the loop variable between iterations.
                KMBombModule module = found;
                if (module.ModuleType == "Roshambo" && !_seen.Contains(module)) CatchErrors(() => Track(module));
            }
            // The state cannot change during a run, and reading it then would cost frame time.
            ForEachModule(tracked =>
            {
                if (tracked.Phase == Phase.Idle && tracked.Ending == null && !tracked.Reader.IsGone) tracked.SendState(_meter.Fps);
            });
        }

        private void Track(KMBombModule module)
        {
            var reader = new ModuleReader(module);
            if (!reader.HasStarted || reader.Serial == null) return;
            var tracked = new TrackedModule(reader, _client);
            _seen.Add(module);
            _modules[tracked] = new Autoplayer(tracked, AutoplayDelay);
        }

        private void Dispatch(string line)
        {
            ForEachModule(module =>
            {
                string tag = ModuleTag + module.Number + "] ";
                if (line.StartsWith(tag, StringComparison.Ordinal)) module.HandleLogLine(line.Substring(tag.Length));
            });
        }

        private void SendEverything()
        {
            if (IsFirstTime("Connected.")) Debug.Log("[Roshambo Bridge] Connected.");
            _client.Send(new JsonObject { { "type", "identify" }, { "name", "Roshambo Bridge" } });
            while (_unsentClears.Count > 0) _client.Send(_unsentClears.Dequeue());
            _client.Send(new JsonObject { { "type", "subscribe" }, { "topics", new[] { "schedule" } } });
            ForEachModule(module =>
            {
                if (!module.Reader.IsGone) module.SendEverything(_meter.Fps);
            });
        }

        private void Receive(JsonObject message)
        {
            if (message.Text("type") == "error") Warn("the daemon refused " + message.Text("path") + ": " + message.Text("message"));
            if (message.Text("type") != "schedule") return;
            ForEachModule(module =>
            {
                if (module.Bomb == message.Text("bomb") && module.Number == message.Text("module")) module.Schedule = message;
            });
        }

        private void Forget(TrackedModule module)
        {
            Autoplayer player = _modules[module];
            _modules.Remove(module);
            _bombsReportedEnded.Remove(module.Bomb);
            module.Unsubscribe();
            JsonObject clear = module.Message("clear");
            if (!_client.Send(clear) && _unsentClears.Count < MaxRemembered) _unsentClears.Enqueue(clear);
            player.Stop();
        }

        /// <summary>In the order of their numbers, as the Factory mod queues them. An error in one does not stop the rest.</summary>
        private void ForEachModule(Action<TrackedModule> action)
        {
            foreach (TrackedModule module in _modules.Keys.OrderBy(tracked => tracked.Order).ToArray())
            {
                try { action(module); }
                catch (Exception error) { Warn(error.Message); }
            }
        }

        private void CatchErrors(Action action)
        {
            try { action(); }
            catch (Exception error) { Warn(error.Message); }
        }

        private void Warn(string message)
        {
            if (IsFirstTime(message)) Debug.LogWarning("[Roshambo Bridge] " + message);
        }

        /// <summary>Keeps a message that recurs from filling the game's log.</summary>
        private bool IsFirstTime(string message) { return _logged.Count < MaxRemembered && _logged.Add(message); }
    }
}
