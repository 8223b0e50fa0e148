// Our own stand-in for the game's Assembly-CSharp, with the members that other mods use. The mod reaches
// these only by reflection. It does not ship.

using System.Collections.Generic;
using Assets.Scripts.Leaderboards;

/// <summary>The game puts one on each modded module.</summary>
public class ModBombComponent : BombComponent { }

public class BombComponent : UnityEngine.MonoBehaviour
{
    public bool IsSolved;
}

public class KTInputManager
{
    private static readonly KTInputManager Only = new KTInputManager();
    public bool HasMotionControls;

    public static KTInputManager Instance { get { return Only; } }

    public bool IsMotionControlMode() { return HasMotionControls; }
}

namespace Assets.Scripts.Records
{
    public class RecordManager
    {
        public bool DisableBestRecords;

        static RecordManager() { Instance = new RecordManager(); }

        public static RecordManager Instance { get; set; }
    }
}

namespace Assets.Scripts.Stats
{
    public class StatsManager
    {
        public bool DisableStatChanges;

        static StatsManager() { Instance = new StatsManager(); }

        public static StatsManager Instance { get; set; }
    }
}

namespace Assets.Scripts.Leaderboards
{
    public class LeaderboardRequest { }

    public class LeaderboardListRequest : LeaderboardRequest
    {
        public LeaderboardListRequest(bool submitScore) { SubmitScore = submitScore; }

        public bool SubmitScore { get; private set; }
    }
}

namespace Assets.Scripts.Services
{
    public abstract class AbstractServices
    {
        private static AbstractServices instance = new Steam.ServicesSteam();

        public static AbstractServices Instance
        {
            get { return instance; }
            set { instance = value; }
        }

        public abstract void ExecuteLeaderboardRequest(LeaderboardRequest request);
    }
}

namespace Assets.Scripts.Services.Steam
{
    /// <summary>It takes no notice of DisableBestRecords.</summary>
    public class ServicesSteam : AbstractServices
    {
        public static readonly List<LeaderboardRequest> Sent = new List<LeaderboardRequest>();

        public override void ExecuteLeaderboardRequest(LeaderboardRequest request) { Sent.Add(request); }
    }
}
