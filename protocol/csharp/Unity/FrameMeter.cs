using System;

namespace RoshamboCompanion
{
    /// <summary>The frame rate, steady enough that it is seldom sent again.</summary>
    internal sealed class FrameMeter
    {
        private const float WindowSeconds = 1;
        // A longer frame means that the game is loading, and says nothing of its frame rate.
        private const float LongestFrameSeconds = 0.5f;
        // Fps changes only when a measurement is off by more than this fraction.
        private const float Tolerance = 0.15f;
        // The most that the protocol accepts.
        private const int MaxFps = 10000;

        private float _seconds;
        private int _frames;

        /// <summary>Null until it has been measured.</summary>
        public int? Fps { get; private set; }

        public void Count(float frameSeconds)
        {
            if (frameSeconds > LongestFrameSeconds) return;
            _frames++;
            _seconds += frameSeconds;
            if (_seconds < WindowSeconds) return;
            int fps = (int)Math.Min(MaxFps, Math.Round(_frames / _seconds));
            if (Fps == null || Math.Abs(fps - Fps.Value) > Tolerance * Fps.Value) Fps = fps;
            _seconds = 0;
            _frames = 0;
        }
    }
}
