using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace RoshamboCompanion
{
    /// <summary>Holds the buttons that the daemon's schedule names.</summary>
    internal sealed class Autoplayer
    {
        private const int None = -1;
        // A press on the very frame that a lockout ends might start nothing.
        private const float RestSeconds = 0.3f;

        private readonly TrackedModule _module;
        private float _notBefore;
        /// <summary>Our starting press, until the module's log confirms it.</summary>
        private float? _pressedAt;
        private int _held = None;
        private bool _isPlaying, _wasCutOff, _hasGivenUp;

        public Autoplayer(TrackedModule module, float delaySeconds)
        {
            _module = module;
            _notBefore = Time.time + delaySeconds;
        }

        public void Play()
        {
            List<JsonObject> beats = Beats();
            if (_module.Phase == Phase.Running) Continue(beats);
            else if (_module.Phase != Phase.Idle) Finish();
            else if (_pressedAt != null) PlayByTheClock(beats);
            else if (beats != null && !_hasGivenUp && Time.time >= _notBefore && Time.timeScale > 0)
            {
                _pressedAt = Time.time;
                _wasCutOff = false;
                Hold(beats[0]);
            }
        }

        /// <summary>Lets go of every button, if we have been playing.</summary>
        public void Stop()
        {
            if (_isPlaying && !_module.Reader.IsGone) ReleaseAll();
            _isPlaying = false;
            _pressedAt = null;
        }

        /// <summary>A check that is logged is over, however the frames fell: the safest time to move on.</summary>
        private void Continue(List<JsonObject> beats)
        {
            _pressedAt = null;
            if (beats != null && !_hasGivenUp) Hold(beats[Math.Min(_module.Checks.Count, beats.Count - 1)]);
            else if (_isPlaying)
            {
                _wasCutOff = true;
                Stop();
            }
        }

        /// <summary>With no log lines to go by, the schedule's times count, and there is one attempt.</summary>
        private void PlayByTheClock(List<JsonObject> beats)
        {
            double elapsedMs = (Time.time - _pressedAt.Value) * 1000;
            JsonObject beat = beats == null ? null : beats.FirstOrDefault(it => elapsedMs < it.Number("release_ms"));
            _hasGivenUp = beat == null;
            if (beat == null) Stop();
            else Hold(beat);
        }

        private void Finish()
        {
            // If the schedule was played and lost, playing it again would blow up the bomb.
            _hasGivenUp |= _isPlaying && !_wasCutOff;
            _notBefore = Time.time + RestSeconds;
            Stop();
        }

        /// <summary>Null unless every move is known, under the game's own rules.</summary>
        private List<JsonObject> Beats()
        {
            JsonObject schedule = _module.Schedule;
            if (schedule == null || schedule.List("moves").Contains(null)) return null;
            if (schedule.Text("rules") != "game" && schedule.Text("source") == "computed") return null;
            return schedule.List("beats").Cast<JsonObject>().ToList();
        }

        private void Hold(JsonObject beat)
        {
            int gesture = Array.IndexOf(ModuleReader.Gestures, beat.Text("move"));
            if (_isPlaying && gesture == _held) return;
            // At the start, a button may still be down, and the module would read that one.
            if (_isPlaying) Release(_held);
            else ReleaseAll();
            _isPlaying = true;
            _held = gesture;
            _module.Reader.Button(gesture).OnInteract();
        }

        private void ReleaseAll()
        {
            for (int gesture = 0; gesture < ModuleReader.Gestures.Length; gesture++) Release(gesture);
            _held = None;
        }

        private void Release(int gesture)
        {
            KMSelectable button = _module.Reader.Button(gesture);
            if (button.OnInteractEnded != null) button.OnInteractEnded();
        }
    }
}
