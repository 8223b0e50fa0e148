using System;
using System.Collections.Generic;
using UnityEngine;

namespace RoshamboCompanion
{
    /// <summary>Writes to the game's log, and keeps a message that recurs from filling it.</summary>
    internal sealed class BridgeLog
    {
        public const string Tag = "[Roshambo Bridge] ";
        private const int MaxMessages = 256;

        private readonly HashSet<string> _written = new HashSet<string>();

        public void Tell(string message)
        {
            if (IsFirstTime(message)) Debug.Log(Tag + message);
        }

        public void Warn(string message)
        {
            if (IsFirstTime(message)) Debug.LogWarning(Tag + message);
        }

        public void CatchErrors(Action action)
        {
            try { action(); }
            catch (Exception error) { Warn(error.GetBaseException().Message); }
        }

        private bool IsFirstTime(string message) { return _written.Count < MaxMessages && _written.Add(message); }
    }
}
