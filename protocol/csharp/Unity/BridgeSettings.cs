using System;
using System.Collections.Generic;
using System.Text.RegularExpressions;

namespace RoshamboCompanion
{
    /// <summary>The text of the settings file, as a player saves it. What cannot be read keeps its default.</summary>
    internal sealed class BridgeSettings
    {
        private const string NotJson = "this is not valid JSON, so all defaults apply. Write true or false in small letters, " +
            "the address and \"all\" in quotes, and a comma between the settings but none after the last.";

        public readonly List<string> Problems = new List<string>();
        public string Url = DaemonClient.DefaultUrl;
        public bool Autoplay;
        public bool AutoplayAll;
        public bool Cue;

        public BridgeSettings(string text)
        {
            // Notepad may have put a byte-order mark first.
            text = (text ?? "").Trim('\uFEFF').Trim();
            if (text == "") return;
            JsonObject settings = Json.Parse(text);
            if (settings == null)
            {
                Problems.Add(NotJson);
                return;
            }
            foreach (KeyValuePair<string, object> setting in settings)
            {
                Read(setting.Key, Convert.ToString(setting.Value).Trim());
            }
        }

        private void Read(string name, string value)
        {
            switch (name.ToLowerInvariant())
            {
                case "address":
                    ReadAddress(value);
                    break;
                case "autoplay":
                    ReadAutoplay(value);
                    break;
                case "cue":
                    if (!bool.TryParse(value, out Cue)) Problems.Add("cue must be true or false, so it is off.");
                    break;
                default:
                    Problems.Add(Json.Write(name) + " is ignored. The settings are address, autoplay and cue.");
                    break;
            }
        }

        private void ReadAutoplay(string value)
        {
            AutoplayAll = value.ToLowerInvariant() == "all";
            if (AutoplayAll) Autoplay = true;
            else if (!bool.TryParse(value, out Autoplay)) Problems.Add("autoplay must be true, false or \"all\", so it is off.");
        }

        /// <summary>The address of any page will do, as will a bare host or a bare port.</summary>
        private void ReadAddress(string value)
        {
            // Uri would read a bare port as another computer's address.
            value = Regex.Replace(value, @"^:?(\d+)$", "127.0.0.1:$1");
            string withScheme = value.Contains("://") ? value : "ws://" + value;
            Uri address;
            bool isUri = Uri.TryCreate(withScheme, UriKind.Absolute, out address);
            if (!isUri || (address.Scheme != "ws" && address.Scheme != "http") || address.Host == "")
            {
                Problems.Add("the address must look like " + DaemonClient.DefaultUrl + ", so that one is used.");
                return;
            }
            // Uri does not tell a port that was left out from port 80.
            bool namesPort = Regex.IsMatch(value, @"^[^?#]*:\d+([/?#]|$)");
            int port = namesPort ? address.Port : new Uri(DaemonClient.DefaultUrl).Port;
            Match token = Regex.Match(value, "[?&](token=[^&#]*)");
            string query = token.Success ? "?" + token.Groups[1].Value : "";
            Url = "ws://" + address.Host + ":" + port + "/ws" + query;
        }
    }
}
