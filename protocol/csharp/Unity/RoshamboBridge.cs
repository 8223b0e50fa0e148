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
        private const int MaxRemembered = 256;
        private const string ModuleTag = "[Roshambo #";
        /// <summary>The game's lines that end every bomb, with what each means for one that has not ended yet.</summary>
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
        private readonly HashSet<string> _bombsToldEnded = new HashSet<string>();
        private readonly HashSet<string> _complaints = new HashSet<string>();
        private readonly FrameMeter _meter = new FrameMeter();
        private DaemonClient _client;
        private float _untilScan;
        private string _ending;
        private bool _isStarting;

        // Connecting waits for the first frame, so that whoever adds this component can still set its fields.
        private void OnEnable() { _isStarting = true; }

        private void Connect()
        {
            _isStarting = false;
            _client = new DaemonClient(Url);
            _client.Connected += SendEverything;
            _client.Disconnected += () => ForEachModule(it => it.Schedule = null);
            _client.Received += Receive;
            Application.logMessageReceived += NoteLine;
        }

        private void OnDisable()
        {
            Application.logMessageReceived -= NoteLine;
            // One that has been played stays seen: found again, it would pass for new, and be played again.
            ForEachModule(it => { if (it.IsUntouched) _seen.Remove(it.Reader.Module); });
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

        // It follows the frame's coroutines, so a check is reported on the frame that made it.
        private void LateUpdate()
        {
            if (_isStarting) Guarded(Connect);
            if (_client == null) return;
            _meter.Count(Time.unscaledDeltaTime);
            Guarded(_client.Poll);
            _untilScan -= Time.unscaledDeltaTime;
            if (_untilScan <= 0 || _ending != null || _lines.Count > 0 && _modules.Count == 0) Guarded(Scan);
            while (_lines.Count > 0) Dispatch(_lines.Dequeue());
            if (_modules.Count > 0) ForEachModule(Advance);
            _ending = null;
        }

        private void Advance(TrackedModule module)
        {
            if (module.Reader.IsGone)
            {
                Forget(module);
                return;
            }
            module.Watch();
            if (_ending != null) module.EndBomb(_ending);
            if (module.Ending != null && _bombsToldEnded.Add(module.Bomb)) module.SendEnding();
            if (Autoplay) _modules[module].Play();
            else _modules[module].Stop();
        }

        private void Scan()
        {
            _untilScan = ScanSeconds;
            string trouble = _client.IsConnected ? null : _client.LastError;
            if (trouble != null && IsNews(trouble)) Debug.Log("[Roshambo Bridge] Not connected, and trying on: " + trouble);
            _seen.RemoveAll(it => it == null);
            foreach (KMBombModule found in FindObjectsOfType<KMBombModule>())
            {
                KMBombModule module = found;
                if (module.ModuleType == "Roshambo" && !_seen.Contains(module)) Guarded(() => Track(module));
            }
            // Nothing that we send changes in a run, and a frame's time is most precious then.
            ForEachModule(it => { if (it.Phase == Phase.Idle && it.Ending == null && !it.Reader.IsGone) it.SendState(_meter.Fps); });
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
                if (line.StartsWith(tag, StringComparison.Ordinal)) module.Hear(line.Substring(tag.Length));
            });
        }

        private void SendEverything()
        {
            if (IsNews("Connected.")) Debug.Log("[Roshambo Bridge] Connected.");
            _client.Send(new JsonObject { { "type", "identify" }, { "name", "Roshambo Bridge" } });
            while (_unsentClears.Count > 0) _client.Send(_unsentClears.Dequeue());
            _client.Send(new JsonObject { { "type", "subscribe" }, { "topics", new[] { "schedule" } } });
            ForEachModule(it => { if (!it.Reader.IsGone) it.SendEverything(_meter.Fps); });
        }

        private void Receive(JsonObject message)
        {
            if (message.Text("type") == "error") Complain("the daemon refused " + message.Text("path") + ": " + message.Text("message"));
            if (message.Text("type") != "schedule") return;
            ForEachModule(it => { if (it.Bomb == message.Text("bomb") && it.Number == message.Text("module")) it.Schedule = message; });
        }

        private void Forget(TrackedModule module)
        {
            Autoplayer player = _modules[module];
            _modules.Remove(module);
            _bombsToldEnded.Remove(module.Bomb);
            module.Unhook();
            JsonObject clear = module.Message("clear");
            if (!_client.Send(clear) && _unsentClears.Count < MaxRemembered) _unsentClears.Enqueue(clear);
            player.Stop();
        }

        /// <summary>In the order of their numbers, which is that of Factory's queue. Trouble with one holds up no other.</summary>
        private void ForEachModule(Action<TrackedModule> action)
        {
            foreach (TrackedModule module in _modules.Keys.OrderBy(it => it.Order).ToArray())
            {
                try { action(module); }
                catch (Exception error) { Complain(error.Message); }
            }
        }

        private void Guarded(Action action)
        {
            try { action(); }
            catch (Exception error) { Complain(error.Message); }
        }

        private void Complain(string message)
        {
            if (IsNews(message)) Debug.LogWarning("[Roshambo Bridge] " + message);
        }

        private bool IsNews(string message) { return _complaints.Count < MaxRemembered && _complaints.Add(message); }
    }
}
