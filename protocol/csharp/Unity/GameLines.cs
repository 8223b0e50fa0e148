using System.Collections.Generic;

namespace RoshamboCompanion
{
    /// <summary>What the game itself logs of a round.</summary>
    internal static class GameLines
    {
        public const string RoundBegins = "[State] Enter GameplayState";
        public const string BackInOffice = "[State] Enter SetupState";
        public const string Abandoned = "abandoned";

        /// <summary>The lines that end every bomb in play, each with the bomb_event to send.</summary>
        public static readonly Dictionary<string, string> Endings = new Dictionary<string, string>
        {
            { "[Bomb] Boom", "exploded" },
            { "[State] OnRoundEnd()", Abandoned },
            { "[MenuPage] ReturnToSetupRoom", Abandoned },
        };
    }
}
