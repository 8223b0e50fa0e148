// Our own stand-in for UnityEngine.TextRenderingModule. The mod is compiled against it, so whatever is
// public here must be declared exactly as in Unity, down to the values of enums. It does not ship.

using System;
using System.Runtime.CompilerServices;

[assembly: InternalsVisibleTo("tests")]

namespace UnityEngine
{
    public enum TextAnchor { MiddleCenter = 4 }

    public sealed class TextMesh : Component
    {
        /// <summary>Every text that is added at run time starts with this same material.</summary>
        internal static readonly Material FontMaterial = new Material();
        internal static bool IsBroken { get; set; }
        internal static int Changes;
        private string _text = "";

        public string text
        {
            get { return _text; }
            set
            {
                if (IsBroken) throw new InvalidOperationException("the text is broken");
                Changes++;
                _text = value;
            }
        }

        public int fontSize { get; set; }
        public float characterSize { get; set; }
        public TextAnchor anchor { get; set; }
        public Color color { get; set; }

        private void OnEnable() { gameObject.Attach(new MeshRenderer { sharedMaterial = FontMaterial }); }
    }
}
