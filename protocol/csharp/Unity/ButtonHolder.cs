using System;

namespace RoshamboCompanion
{
    /// <summary>
    /// Holds one button for autoplay. Meanwhile the player's clicks do not reach the module, where a
    /// release would end our hold, and a press could be read in its place.
    /// </summary>
    internal sealed class ButtonHolder
    {
        private static readonly KMSelectable.OnInteractHandler IgnorePress = () => false;
        private static readonly Action IgnoreRelease = () => { };

        /// <summary>A button, with the module's own handlers, which we call in the player's place.</summary>
        private sealed class Button
        {
            public KMSelectable Selectable;
            public KMSelectable.OnInteractHandler Press;
            public Action Release;
        }

        private readonly ModuleReader _reader;
        private Button[] _buttons;
        private Button _held;

        public ButtonHolder(ModuleReader reader) { _reader = reader; }

        public bool IsHolding { get { return _buttons != null; } }

        public void Hold(int gesture)
        {
            if (_buttons == null) _buttons = new[] { TakeOver(0), TakeOver(1), TakeOver(2) };
            if (_held == _buttons[gesture]) return;
            if (_held != null) _held.Release();
            _held = _buttons[gesture];
            _held.Press();
        }

        /// <summary>Releases what we hold, and gives the buttons back to the player.</summary>
        public void Release()
        {
            if (_buttons == null) return;
            if (_held != null && !_reader.IsGone) _held.Release();
            foreach (Button button in _buttons)
            {
                // Handlers that another mod has added meanwhile are kept.
                button.Selectable.OnInteract = button.Press + (button.Selectable.OnInteract - IgnorePress);
                button.Selectable.OnInteractEnded = button.Release + (button.Selectable.OnInteractEnded - IgnoreRelease);
            }
            _buttons = null;
            _held = null;
        }

        private Button TakeOver(int gesture)
        {
            KMSelectable selectable = _reader.Button(gesture);
            var button = new Button { Selectable = selectable, Press = selectable.OnInteract, Release = selectable.OnInteractEnded };
            // The player may still be holding it, and the module would read that button rather than ours.
            button.Release();
            selectable.OnInteract = IgnorePress;
            selectable.OnInteractEnded = IgnoreRelease;
            return button;
        }
    }
}
