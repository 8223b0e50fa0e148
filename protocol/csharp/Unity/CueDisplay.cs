using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace RoshamboCompanion
{
    /// <summary>Keeps the daemon's cue drawn on the module that it is for, while the player has that one selected.</summary>
    internal sealed class CueDisplay
    {
        private readonly GameRecords _records;
        private readonly BridgeLog _log;
        private JsonObject _cue;
        private bool _usesMotionControls;
        /// <summary>The module that we have asked the daemon to turn to since its last cue.</summary>
        private TrackedModule _askedFor;
        // What was last drawn, so that a frame without a change does no work.
        private TrackedModule _drawnModule;
        private JsonObject _drawnCue;
        private JsonObject _drawnSchedule;
        private GameObject _root;
        private CuePanel _panel;

        public CueDisplay(GameRecords records, BridgeLog log)
        {
            _records = records;
            _log = log;
        }

        /// <summary>Takes the daemon's latest cue. Give null if there is none, or no daemon.</summary>
        public void Receive(JsonObject cue)
        {
            _cue = cue;
            _askedFor = null;
            _log.CatchErrors(() => _usesMotionControls = GameClasses.UsesMotionControls());
        }

        /// <summary>Call it once a frame.</summary>
        public void Update(IEnumerable<TrackedModule> modules)
        {
            try
            {
                TrackedModule module = PlayersModule(modules);
                bool hasCue = module != null && IsCueFor(module);
                if (module != null && !hasCue) AskFor(module, modules);
                DrawOn(hasCue && !module.HasOutdated(_cue) ? module : null);
            }
            catch
            {
                // An earlier cue that stayed up would be a wrong one.
                Erase();
                throw;
            }
        }

        public void Hide()
        {
            _cue = null;
            DrawOn(null);
        }

        private bool IsCueFor(TrackedModule module) { return _cue != null && module.IsNamedIn(_cue); }

        private static bool IsInPlay(TrackedModule module)
        {
            return module.Ending == null && module.Phase != Phase.Solved && module.Schedule != null && module.Reader.IsVisible;
        }

        private TrackedModule PlayersModule(IEnumerable<TrackedModule> modules)
        {
            TrackedModule selected = modules.FirstOrDefault(module => module.IsSelected && IsInPlay(module));
            if (selected != null || !_usesMotionControls) return selected;
            TrackedModule[] inPlay = modules.Where(IsInPlay).OrderBy(module => module.Order).ToArray();
            return inPlay.FirstOrDefault(IsCueFor) ?? inPlay.FirstOrDefault();
        }

        /// <summary>The daemon turns to whichever module something last happened on, so it is reminded where the player is.</summary>
        private void AskFor(TrackedModule module, IEnumerable<TrackedModule> modules)
        {
            // Two games on one daemon would otherwise take the cue from each other without end.
            bool isAnotherClientsCue = _cue != null && !modules.Any(IsCueFor);
            if (module == _askedFor || isAnotherClientsCue) return;
            _askedFor = module;
            module.ReportSelection();
        }

        private void DrawOn(TrackedModule module)
        {
            if (module != _drawnModule) Erase();
            bool isDrawn = module == _drawnModule && _cue == _drawnCue && module != null && module.Schedule == _drawnSchedule;
            _drawnModule = module;
            if (module == null || isDrawn) return;
            _drawnCue = _cue;
            _drawnSchedule = module.Schedule;
            if (!_records.TurnOff())
            {
                Erase();
                return;
            }
            if (_panel == null)
            {
                _root = new GameObject("Roshambo cue");
                _root.transform.SetParent(module.Reader.Module.transform, false);
                _panel = new CuePanel(module.Reader, _root.transform);
            }
            _panel.Draw(_cue, module.Schedule);
        }

        private void Erase()
        {
            if (_root != null) Object.Destroy(_root);
            _root = null;
            _panel = null;
        }
    }
}
