using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEngine;

namespace RoshamboCompanion
{
    /// <summary>Reads a Roshambo by reflection, so that we need not link against it. It changes nothing.</summary>
    internal sealed class ModuleReader
    {
        public static readonly string[] Gestures = { "rock", "paper", "scissors" };
        private static readonly string[] Rows = { "bottom", "middle", "top" };
        private static readonly string[] Columns = { "left", "middle", "right" };
        private static readonly string[] ColorsByCode = { null, null, "red", "yellow", "blue" };
        private const float CellSize = 0.055f;
        // The Factory mod keeps the bombs of its queue 100,000 units below the room.
        private const float BelowAnyRoom = -1000;
        // Mystery Module hides a module by scaling it to nothing.
        private const float SmallestScale = 0.01f;
        private const BindingFlags InstanceFields = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;

        public readonly KMBombModule Module;
        private readonly Component _script;
        // Each of these is null if this version of the game or the module lacks it. The reports go on without it.
        private readonly FieldInfo _fanfare;
        private readonly Component _gamesComponent;
        private readonly FieldInfo _isSolved;

        public ModuleReader(KMBombModule module)
        {
            Module = module;
            _script = module.GetComponent("Roshambo");
            if (_script == null) throw new MissingMemberException("the module has no Roshambo script");
            _fanfare = _script.GetType().GetField("AnimationCoroutine", InstanceFields);
            _gamesComponent = module.GetComponent("ModBombComponent");
            if (_gamesComponent != null) _isSolved = _gamesComponent.GetType().GetField("IsSolved", InstanceFields);
        }

        // Unity's == is true once the object is destroyed.
        public bool IsGone { get { return _script == null; } }

        /// <summary>Colours are chosen in the module's Start.</summary>
        public bool HasStarted { get { return ColorCode(0) != 0; } }

        /// <summary>The N of the module's log lines.</summary>
        public int Number { get { return Convert.ToInt32(Field("ModuleId")); } }

        /// <summary>False while another mod keeps it out of the player's sight.</summary>
        public bool IsVisible
        {
            get
            {
                bool isInTheRoom = _script.transform.position.y > BelowAnyRoom;
                bool hasSize = Math.Abs(_script.transform.lossyScale.x) > SmallestScale;
                return _script.gameObject.activeInHierarchy && isInTheRoom && hasSize;
            }
        }

        /// <summary>Whether it is known that no fanfare is playing.</summary>
        public bool HasNoFanfare { get { return _fanfare != null && _fanfare.GetValue(_script) == null; } }

        /// <summary>Twitch Plays and Command Line pass a module in the game itself, of which the mod API tells nothing.</summary>
        public bool IsSolvedInGame { get { return _isSolved != null && true.Equals(_isSolved.GetValue(_gamesComponent)); } }

        public KMBombInfo Bomb { get { return (KMBombInfo)Field("Bomb"); } }

        /// <summary>The module as a whole, which the player selects before any button.</summary>
        public KMSelectable Selectable { get { return _script.GetComponent<KMSelectable>(); } }

        public string Serial
        {
            get { return Query("serial").Select(widget => widget.Text("serial")).FirstOrDefault(serial => serial != null); }
        }

        public KMSelectable Button(int gesture) { return (KMSelectable)((IList)Field("InputKMS"))[gesture]; }

        public JsonObject Buttons()
        {
            var buttons = new JsonObject();
            for (int gesture = 0; gesture < Gestures.Length; gesture++)
            {
                Vector3 place = Button(gesture).transform.localPosition;
                string row = Rows.ElementAtOrDefault(Cell(place.z));
                string column = Columns.ElementAtOrDefault(Cell(place.x));
                buttons[Gestures[gesture]] = new JsonObject
                {
                    { "position", row == null || column == null ? null : row + "-" + column },
                    { "color", ColorsByCode.ElementAtOrDefault(ColorCode(gesture)) },
                };
            }
            return buttons;
        }

        public JsonObject Edgework()
        {
            return new JsonObject
            {
                { "serial", Serial },
                { "battery_holders", Part("batteries", widget => widget.Number("numbatteries")) },
                { "indicators", Part("indicator", Indicator) },
                { "port_plates", Part("ports", widget => widget.List("presentPorts")) },
            };
        }

        /// <summary>One widget that cannot be read makes its whole part unknown.</summary>
        private List<object> Part(string key, Func<JsonObject, object> read)
        {
            List<object> widgets = Query(key).Select(read).ToList();
            return widgets.Contains(null) ? null : widgets;
        }

        // An indicator whose state cannot be read counts as unlit, as it does in the module.
        private static object Indicator(JsonObject widget)
        {
            bool lit;
            string label = (widget.Text("label") ?? "").Trim();
            bool isSendable = label.Length > 0 && label.Length <= 32 && !label.Any(char.IsControl);
            return new JsonObject
            {
                { "label", isSendable ? label : null },
                { "lit", bool.TryParse(Convert.ToString(widget.Get("on")), out lit) && lit },
            };
        }

        private IEnumerable<JsonObject> Query(string key)
        {
            return Bomb.QueryWidgets(key, null).Select(text => Json.Parse(text) ?? new JsonObject());
        }

        /// <summary>The row or column, from 0 to 2, of an offset from the middle of the grid.</summary>
        private static int Cell(float offset) { return (int)Math.Round(offset / CellSize) + 1; }

        private int ColorCode(int gesture)
        {
            var codes = (IList)Field("InputColours");
            return codes == null || codes.Count <= gesture ? 0 : Convert.ToInt32(codes[gesture]);
        }

        private object Field(string name)
        {
            FieldInfo field = _script.GetType().GetField(name, InstanceFields);
            if (field == null) throw new MissingFieldException("this version of Roshambo has no field " + name);
            return field.GetValue(_script);
        }
    }
}
