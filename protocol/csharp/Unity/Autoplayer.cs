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
        private readonly GameRecords _records;
        private float _visibleSince = Time.time;
        private float _notBefore;
        /// <summary>When we pressed to start a run, until the module's log confirms it.</summary>
        private float? _pressedAt;
        /// <summary>How many checks of this run had gone by when we took the buttons.</summary>
        private int _checksBeforeUs;
        /// <summary>We had to let go of this run, because the schedule went away.</summary>
        private bool _lostSchedule;
        private bool _hasGivenUp;

        public Autoplayer(TrackedModule module, GameRecords records)
        {
            _module = module;
            _holder = new ButtonHolder(module.Reader);
            _records = records;
        }

        /// <summary>
        /// Call it once a frame. A module that is not selected is played once it has been in sight for
        /// <paramref name="unselectedDelay"/> seconds, or never if that is null.
        /// </summary>
        public void Play(float? unselectedDelay)
        {
            List<JsonObject> beats = PlayableBeats();
            bool isVisible = _module.Reader.IsVisible;
            if (!isVisible) _visibleSince = Time.time;
            // Another mod may want the modules solved in an order that only the player knows.
            bool isChosen = isVisible && (_module.IsSelected || unselectedDelay != null);
            bool hasWaited = _module.IsSelected || Time.time - _visibleSince > unselectedDelay;
            bool isRested = Time.time >= _notBefore && Time.timeScale > 0;

            if (_module.Ending != null || _module.WasInterrupted) Stop();
            else if (_module.Phase == Phase.Running) PlayByTheLog(beats, isChosen);
            else if (_module.Phase != Phase.Idle) EndRun();
            else if (_pressedAt != null) PlayByTheClock(beats);
            else if (beats != null && isChosen && hasWaited && isRested && MayAssist()) StartRun(beats);
        }

        private bool MayAssist()
        {
            if (!_hasGivenUp) _hasGivenUp = !_records.TurnOff();
            return !_hasGivenUp;
        }

        private void StartRun(List<JsonObject> beats)
        {
            _pressedAt = Time.time;
            _checksBeforeUs = 0;
            Hold(beats[0]);
        }

        /// <summary>Lets go of every button, if we have been playing.</summary>
        public void Stop()
        {
            _holder.Release();
            _pressedAt = null;
        }

        /// <summary>Changes buttons once a check is logged. That is the safest time, whatever the frame rate.</summary>
        private void PlayByTheLog(List<JsonObject> beats, bool isChosen)
        {
            _pressedAt = null;
            // A run of ours is played to its end wherever the player looks, since letting go would cost a strike.
            bool isOurs = _holder.IsHolding || _lostSchedule;
            if (beats != null && (isOurs || (isChosen && MayAssist())))
            {
                if (!_holder.IsHolding) _checksBeforeUs = _module.Checks.Count;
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
            _hasGivenUp = beat == null || _module.Reader.HasNoFanfare;
            if (_hasGivenUp) Stop();
            else Hold(beat);
        }

        private void EndRun()
        {
            // If the schedule was played and lost, playing it again would blow up the bomb.
            if (_holder.IsHolding && _module.Checks.Count > _checksBeforeUs) _hasGivenUp = true;
            _lostSchedule = false;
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
