using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace RoshamboCompanion
{
    /// <summary>A JSON object. A field that is absent reads as null.</summary>
    public sealed class JsonObject : Dictionary<string, object>
    {
        public object Get(string name)
        {
            object value;
            return TryGetValue(name, out value) ? value : null;
        }

        public string Text(string name) { return Get(name) as string; }
        public double? Number(string name) { return Get(name) as double?; }
        public List<object> List(string name) { return Get(name) as List<object>; }
    }

    /// <summary>
    /// The profile has no JSON library. Values are JsonObject, lists, strings, doubles, bools and null.
    /// </summary>
    public sealed class Json
    {
        private const int MaxDepth = 64;
        private readonly string _text;
        private int _at;

        private Json(string text) { _text = text; }

        /// <summary>Null if the text is not one JSON object.</summary>
        public static JsonObject Parse(string text)
        {
            try
            {
                var reader = new Json((text ?? "").Trim());
                object value = reader.ReadValue(0);
                return reader._at == reader._text.Length ? value as JsonObject : null;
            }
            catch (FormatException) { return null; }
            catch (OverflowException) { return null; }
        }

        public static string Write(object value)
        {
            if (value == null) return "null";
            if (value is bool) return (bool)value ? "true" : "false";
            if (value is string) return Quote((string)value);
            var parts = new List<string>();
            if (value is JsonObject)
            {
                foreach (var field in (JsonObject)value) parts.Add(Quote(field.Key) + ":" + Write(field.Value));
                return "{" + string.Join(",", parts.ToArray()) + "}";
            }
            // With the player's own culture, a number could get a decimal comma.
            if (!(value is IEnumerable)) return Convert.ToString(value, CultureInfo.InvariantCulture);
            foreach (object item in (IEnumerable)value) parts.Add(Write(item));
            return "[" + string.Join(",", parts.ToArray()) + "]";
        }

        private static string Quote(string text)
        {
            var quoted = new StringBuilder("\"");
            foreach (char character in text)
            {
                if (character < ' ' || character == '"' || character == '\\') quoted.AppendFormat("\\u{0:x4}", (int)character);
                else quoted.Append(character);
            }
            return quoted.Append('"').ToString();
        }

        private object ReadValue(int depth)
        {
            if (depth > MaxDepth) throw new FormatException();
            if (Take("null")) return null;
            if (Take("true")) return true;
            if (Take("false")) return false;
            if (Take("\"")) return ReadString();
            if (Take("["))
            {
                var list = new List<object>();
                ReadItems("]", () => list.Add(ReadValue(depth + 1)));
                return list;
            }
            if (Take("{"))
            {
                var fields = new JsonObject();
                ReadItems("}", () =>
                {
                    var name = ReadValue(depth + 1) as string;
                    if (name == null || !Take(":")) throw new FormatException();
                    fields[name] = ReadValue(depth + 1);
                });
                return fields;
            }
            int start = _at;
            while (_at < _text.Length && "+-.0123456789eE".IndexOf(_text[_at]) >= 0) _at++;
            return double.Parse(_text.Substring(start, _at - start), NumberStyles.Float, CultureInfo.InvariantCulture);
        }

        private void ReadItems(string end, Action readItem)
        {
            if (Take(end)) return;
            do readItem(); while (Take(","));
            if (!Take(end)) throw new FormatException();
        }

        private string ReadString()
        {
            var text = new StringBuilder();
            for (char character = Next(); character != '"'; character = Next())
            {
                text.Append(character == '\\' ? Unescape(Next()) : character);
            }
            return text.ToString();
        }

        private char Unescape(char letter)
        {
            if (letter == 'u') return (char)int.Parse(new string(new[] { Next(), Next(), Next(), Next() }), NumberStyles.HexNumber);
            int index = "bfnrt".IndexOf(letter);
            return index < 0 ? letter : "\b\f\n\r\t"[index];
        }

        private char Next()
        {
            if (_at == _text.Length) throw new FormatException();
            return _text[_at++];
        }

        private bool Take(string word)
        {
            while (_at < _text.Length && char.IsWhiteSpace(_text[_at])) _at++;
            bool isNext = string.CompareOrdinal(_text, _at, word, 0, word.Length) == 0;
            if (isNext) _at += word.Length;
            return isNext;
        }
    }
}
