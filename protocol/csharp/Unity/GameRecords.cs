using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEngine;

namespace RoshamboCompanion
{
    /// <summary>Keeps a round in which we assist out of the game's records, statistics and leaderboards.</summary>
    internal sealed class GameRecords
    {
        /// <summary>A field of one of the game's managers. While it is true, that manager saves nothing.</summary>
        private sealed class Switch
        {
            private readonly object _manager;
            private readonly FieldInfo _field;

            public Switch(string manager, string field)
            {
                _manager = GameClasses.InstanceOf(manager);
                _field = GameClasses.Field(_manager.GetType(), field);
            }

            public bool IsSet
            {
                get { return (bool)_field.GetValue(_manager); }
                set { _field.SetValue(_manager, value); }
            }
        }

        private readonly BridgeLog _log;
        /// <summary>Those that we set. One that another mod had set is that mod's to clear.</summary>
        private readonly List<Switch> _ours = new List<Switch>();

        public GameRecords(BridgeLog log) { _log = log; }

        /// <summary>Changes nothing that is saved. It spares a round from having the game's services replaced.</summary>
        public void Prepare() { Succeeds(InstallFilter); }

        /// <summary>Call it before each thing that assists the player. If it gives false, do not assist.</summary>
        public bool TurnOff() { return Succeeds(SetSwitches); }

        /// <summary>The result of a round is saved after its end. This goes on even if the bridge has been disabled.</summary>
        private void RestoreInOffice(string line, string stackTrace, LogType type)
        {
            if ((line ?? "").TrimEnd() != GameLines.BackInOffice) return;
            Application.logMessageReceived -= RestoreInOffice;
            foreach (Switch ours in _ours) ours.IsSet = false;
            _ours.Clear();
        }

        private static Switch BestRecords() { return new Switch("Assets.Scripts.Records.RecordManager", "DisableBestRecords"); }

        private static Switch Statistics() { return new Switch("Assets.Scripts.Stats.StatsManager", "DisableStatChanges"); }

        private static void InstallFilter() { ScoreFilter.Install(() => BestRecords().IsSet); }

        private void SetSwitches()
        {
            InstallFilter();
            Switch[] unset = new[] { BestRecords(), Statistics() }.Where(it => !it.IsSet).ToArray();
            if (unset.Length == 0) return;
            foreach (Switch next in unset) next.IsSet = true;
            if (_ours.Count == 0) Application.logMessageReceived += RestoreInOffice;
            _ours.AddRange(unset);
            Debug.Log(BridgeLog.Tag + "It is assisting, so records and leaderboards are off until you are back in the office.");
        }

        private bool Succeeds(Action action)
        {
            try
            {
                action();
                return true;
            }
            catch (Exception error)
            {
                _log.Warn("No autoplay and no cue, because the game's records cannot be turned off: " + error.GetBaseException().Message);
                return false;
            }
        }
    }
}
