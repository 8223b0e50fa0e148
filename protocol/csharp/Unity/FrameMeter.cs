using System;

namespace RoshamboCompanion
{
    /// <summary>The frame rate, steady enough that it is seldom sent again.</summary>
    internal sealed class FrameMeter
    {
        private const float WindowSeconds = 1, LoadingSeconds = 0.5f, Tolerance = 0.15f;
        private float _seconds;
        private int _frames;

        /// <summary>Null until it has been measured.</summary>
        public int? Fps { get; private set; }

        public void Count(float frameSeconds)
        {
            if (frameSeconds > LoadingSeconds) return;
            _frames++;
            _seconds += frameSeconds;
            if (_seconds < WindowSeconds) return;
            int fps = (int)Math.Min(10000, Math.Round(_frames / _seconds));
            if (Fps == null || Math.Abs(fps - Fps.Value) > Tolerance * Fps.Value) Fps = fps;
            _seconds = _frames = 0;
        }
    }
}
