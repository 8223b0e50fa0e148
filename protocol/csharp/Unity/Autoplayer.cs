using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace RoshamboCompanion
{
    /// <summary>Holds the buttons that the daemon's schedule names.</summary>
    internal sealed class Autoplayer
    {
        // A press on the very frame that a lockout ends might start nothing.
        private const float RestSeconds = 0.3f;

        private readonly TrackedModule _module;
        private readonly ButtonHolder _holder;
        private readonly float _delaySeconds;
        private float _notBefore;
        /// <summary>When we pressed to start a run, until the module's log confirms it.</summary>
        private float? _pressedAt;
        /// <summary>The schedule went away during this run, so a strike does not prove it wrong.</summary>
        private bool _lostSchedule;
        private bool _hasGivenUp;

        public Autoplayer(TrackedModule module, float delaySeconds)
        {
            _module = module;
            _holder = new ButtonHolder(module.Reader);
            _delaySeconds = delaySeconds;
            _notBefore = Time.time + delaySeconds;
        }

        public void Play()
        {
            List<JsonObject> beats = PlayableBeats();
            if (_module.Reader.IsWaitingItsTurn) _notBefore = Time.time + _delaySeconds;
            if (_module.Ending != null) Stop();
            else if (_module.Phase == Phase.Running) PlayByTheLog(beats);
            else if (_module.Phase != Phase.Idle) EndRun();
            else if (_pressedAt != null) PlayByTheClock(beats);
            else if (beats != null && MayStart) StartRun(beats);
        }

        private bool MayStart { get { return !_hasGivenUp && Time.time > _notBefore && Time.timeScale > 0; } }

        private void StartRun(List<JsonObject> beats)
        {
            _pressedAt = Time.time;
            _lostSchedule = false;
            Hold(beats[0]);
        }

        /// <summary>Lets go of every button, if we have been playing.</summary>
        public void Stop()
        {
            _holder.Release();
            _pressedAt = null;
        }

        /// <summary>Changes buttons once a check is logged. That is the safest time, whatever the frame rate.</summary>
        private void PlayByTheLog(List<JsonObject> beats)
        {
            _pressedAt = null;
            if (beats != null && !_hasGivenUp)
            {
                int nextCheck = Math.Min(_module.Checks.Count, beats.Count - 1);
                Hold(beats[nextCheck]);
            }
            else if (_holder.IsHolding)
            {
                _lostSchedule = true;
                Stop();
            }
        }

        /// <summary>With no log lines to go by, the schedule's times count, and there is one attempt.</summary>
        private void PlayByTheClock(List<JsonObject> beats)
        {
            double elapsedMs = (Time.time - _pressedAt.Value) * 1000;
            JsonObject beat = beats == null ? null : beats.FirstOrDefault(candidate => elapsedMs < candidate.Number("release_ms"));
            _hasGivenUp = beat == null;
            if (beat == null) Stop();
            else Hold(beat);
        }

        private void EndRun()
        {
            // If the schedule was played and lost, playing it again would blow up the bomb.
            if (_holder.IsHolding && !_lostSchedule) _hasGivenUp = true;
            _notBefore = Time.time + RestSeconds;
            Stop();
        }

        /// <summary>Null unless every move is known, under the game's own rules.</summary>
        private List<JsonObject> PlayableBeats()
        {
            JsonObject schedule = _module.Schedule;
            if (schedule == null) return null;
            bool hasUnknownMove = schedule.List("moves").Contains(null);
            bool isOver = true.Equals(schedule.Get("over"));
            if (hasUnknownMove || isOver) return null;
            if (schedule.Text("rules") != "game" && schedule.Text("source") == "computed") return null;
            return schedule.List("beats").Cast<JsonObject>().ToList();
        }

        private void Hold(JsonObject beat) { _holder.Hold(Array.IndexOf(ModuleReader.Gestures, beat.Text("move"))); }
    }
}
