using System;
using System.Collections.Generic;
using System.Globalization;
using UnityEngine;

namespace RoshamboCompanion
{
    internal enum Phase { Idle, Running, Struck, Solved }

    /// <summary>Reports one module, and remembers enough to tell a new daemon all of it. Times are game time.</summary>
    internal sealed class TrackedModule
    {
        private const float LockoutSeconds = 3.026f;

        public readonly ModuleReader Reader;
        public readonly string Bomb, Number;
        public readonly int Order;
        /// <summary>When each check of this run came, and what was held.</summary>
        public readonly List<KeyValuePair<float, string>> Checks = new List<KeyValuePair<float, string>>();
        /// <summary>The daemon's latest, or null while there is no connection.</summary>
        public JsonObject Schedule;

        private readonly DaemonClient _client;
        private readonly KMBombInfo _bombInfo;
        private readonly KMSelectable _selectable;
        private float _since;
        private bool _isPaused, _hasHistory, _isSelected, _wasSelected, _isBombSolved, _wasSent;
        private string _sentState;

        public TrackedModule(ModuleReader reader, DaemonClient client)
        {
            Reader = reader;
            Bomb = reader.Serial;
            Order = reader.Number;
            Number = Order.ToString(CultureInfo.InvariantCulture);
            _client = client;
            _bombInfo = reader.Bomb;
            _selectable = reader.Selectable;
            _bombInfo.OnBombExploded += NoteExplosion;
            _bombInfo.OnBombSolved += NoteBombSolved;
            _selectable.OnFocus += NoteFocus;
            _selectable.OnDefocus += NoteDefocus;
        }

        public Phase Phase { get; private set; }

        /// <summary>How its bomb ended, as a bomb_event says it. Null until then.</summary>
        public string Ending { get; private set; }

        public bool IsUntouched { get { return !_hasHistory && Ending == null; } }

        public void Unhook()
        {
            _bombInfo.OnBombExploded -= NoteExplosion;
            _bombInfo.OnBombSolved -= NoteBombSolved;
            _selectable.OnFocus -= NoteFocus;
            _selectable.OnDefocus -= NoteDefocus;
        }

        // These run inside the game's own code, so they only take note.
        private void NoteExplosion() { EndBomb("exploded"); }
        private void NoteBombSolved() { _isBombSolved = true; }
        private void NoteFocus() { _isSelected = true; }
        private void NoteDefocus() { _isSelected = _wasSelected = false; }

        public JsonObject Message(string type)
        {
            return new JsonObject { { "type", type }, { "bomb", Bomb }, { "module", Number } };
        }

        /// <summary>Sends edgework, buttons and frame rate, if they have changed.</summary>
        public void SendState(int? fps)
        {
            JsonObject state = Message("bomb_state");
            state["edgework"] = Reader.Edgework();
            state["buttons"] = Reader.Buttons();
            if (fps != null) state["fps"] = fps;
            string text = Json.Write(state);
            if (text != _sentState && Send(state)) _sentState = text;
        }

        /// <summary>The first report tells the daemon that this is not the module of an earlier launch with the same seed.</summary>
        private bool Send(JsonObject state)
        {
            if (!_wasSent) state["first_report"] = true;
            if (!_client.Send(state)) return false;
            _wasSent = true;
            return true;
        }

        public void SendEverything(int? fps)
        {
            // The same daemon may have missed events, and would refuse a history that it has in part.
            if (_hasHistory && _wasSent) _client.Send(Message("clear"));
            _sentState = null;
            _wasSelected = false;
            // What has happened comes before the edgework, so that the daemon never calls a move that is over.
            bool isRunning = Phase == Phase.Running && Ending == null;
            if (isRunning || Phase == Phase.Solved || Ending != null) Send(Message("bomb_state"));
            if (Phase == Phase.Solved) Report("solved", Time.time, -1);
            if (isRunning) Report("started", _since, -1);
            for (int check = 0; isRunning && check < Checks.Count; check++) Report("checked", Checks[check].Key, check);
            if (Ending != null) SendEnding();
            SendState(fps);
            if (Phase == Phase.Struck) Report("struck", _since, Checks.Count - 1);
            if (_isPaused && Ending == null) Report("paused", Time.time, -1);
        }

        public void SendEnding()
        {
            _client.Send(new JsonObject { { "type", "bomb_event" }, { "bomb", Bomb }, { "event", Ending } });
        }

        /// <summary>Takes what the module logged, without its tag. Those lines are the only exact signals.</summary>
        public void Hear(string line)
        {
            const string played = "Played: ";
            Func<string, bool> starts = words => line.StartsWith(words, StringComparison.Ordinal);
            // A last strike is logged after the explosion.
            if (Ending != null && !starts("The Rock Paper Wizard")) return;
            // Version 1.0.5 misspells the rest of the word.
            if (starts("Entering the tournam"))
            {
                Checks.Clear();
                Enter(Phase.Running, "started", -1);
            }
            else if (starts(played) && Phase == Phase.Running && Checks.Count < 5)
            {
                Checks.Add(new KeyValuePair<float, string>(Time.time, line.Substring(played.Length).Trim().ToLowerInvariant()));
                Report("checked", Time.time, Checks.Count - 1);
            }
            else if (starts("The Rock Paper Wizard wins again")) Enter(Phase.Struck, "struck", Checks.Count - 1);
            else if (starts("The Rock Paper Wizard has been dethroned")) Enter(Phase.Solved, "solved", -1);
        }

        /// <summary>The first ending counts: a bomb that has exploded is left as well.</summary>
        public void EndBomb(string ending) { Ending = Ending ?? ending; }

        /// <summary>Reports what the module logs no line for. Call it once a frame.</summary>
        public void Watch()
        {
            // With several bombs the news may be of another one, and ours cannot be defused with this module unsolved.
            if (_isBombSolved && Phase == Phase.Solved) EndBomb("defused");
            _isBombSolved = false;
            if (Ending != null) return;
            if (_isSelected && !_wasSelected && Phase != Phase.Solved) Report("selected", Time.time, -1);
            _wasSelected = _isSelected;
            if (Phase == Phase.Struck && Time.time - _since >= LockoutSeconds) Phase = Phase.Idle;
            bool isPaused = Time.timeScale == 0 && (Phase == Phase.Running || Phase == Phase.Struck);
            if (isPaused != _isPaused) Report(isPaused ? "paused" : "resumed", Time.time, -1);
            _isPaused = isPaused;
        }

        private void Enter(Phase phase, string name, int check)
        {
            Phase = phase;
            _since = Time.time;
            _hasHistory = true;
            Report(name, _since, check);
        }

        private void Report(string name, float at, int check)
        {
            JsonObject report = Message("module_event");
            report["event"] = name;
            report["ago_ms"] = (int)((Time.time - at) * 1000);
            if (name == "started") report["reports_checks"] = true;
            if (check >= 0)
            {
                report["round"] = check + 1;
                report["played"] = Checks[check].Value;
            }
            _client.Send(report);
        }
    }
}
