using System;
using System.IO;
using System.Linq;
using UnityEngine;

/// <summary>Which bomb is in the player's hands, and how each ends.</summary>
internal static class BombTests
{
    public static void ReportsAnExplosionByTheGamesLine() { Ends("exploded", module => Game.Say("[Bomb] Boom")); }
    public static void ReportsAnExplosionByTheModApi() { Ends("exploded", module => module.Bomb.OnBombExploded()); }
    public static void ReportsQuitting() { Ends("abandoned", module => Game.Say("[MenuPage] ReturnToSetupRoom")); }

    private static void Ends(string ending, Action<Roshambo> end)
    {
        Records(ending, game =>
        {
            Roshambo module = game.Add(1);
            game.RunUntil("the schedule", () => game.Shown(1, "status") == "ready");
            end(module);
            game.RunUntil("the end", () => game.Shown(1, "over") == "true");
            game.RunFor(3);
            Check.Equal(0, module.Presses);
        });
    }

    public static void ReportsTheStrikeThatBlowsUpTheBomb()
    {
        Records("exploded", game =>
        {
            Roshambo module = game.Add(0);
            game.RunUntil("the start", () => module.IsRunning);
            module.Answer[0] = "Paper";
            Game.WantsAnotherAnswer = true;
            module.OnStrike = () =>
            {
                Game.Say("[Bomb] Boom");
                module.Bomb.OnBombExploded();
            };
            game.RunUntil("the end", () => game.Shown(1, "over") == "true");
            Check.That(game.Shown(1, "outcome").Contains("wrong_answer") && !module.Held.Contains(true), "it is explained and let go");
        });
    }

    public static void ReportsADefusalOnlyOfItsOwnBomb()
    {
        Records("defused", game =>
        {
            Roshambo module = game.Add(1);
            game.RunUntil("the start", () => module.IsRunning);
            module.Bomb.OnBombSolved();
            BridgeTests.Wins(game, module, 1);
            game.RunFor(0.5f);
            Check.Equal("false", game.Shown(1, "over"));
            module.Bomb.OnBombSolved();
        });
    }

    /// <summary>The daemon is told one ending.</summary>
    private static void Records(string ending, Action<Game> play)
    {
        using (var game = new Game(60))
        {
            play(game);
            Game.Say("[State] OnRoundEnd()");
            game.RunFor(0.5f);
        }
        string recording = Game.Recordings.Last();
        Check.That(File.ReadAllLines(recording).Single(it => it.Contains("bomb_event")).Contains(ending), "the bomb is " + ending);
    }

    public static void TellsANewDaemonThatTheBombHasEnded()
    {
        using (var game = new Game(60, autoplay: false))
        {
            game.Add(1);
            game.RunUntil("the schedule", () => game.Shown(1, "status") == "ready");
            game.StopDaemon();
            game.RunUntil("the loss", () => game.Schedules.Count == 0);
            Game.Say("[Bomb] Boom");
            game.StartDaemon();
            game.RunUntil("the end", () => game.Shown(1, "over") == "true");
        }
    }

    public static void ReportsWhichModuleIsSelected()
    {
        using (var game = new Game(60, autoplay: false))
        {
            KMSelectable first = game.Add(1).GetComponent<KMSelectable>(), second = game.Add(2).GetComponent<KMSelectable>();
            game.RunUntil("both schedules", () => game.Schedules.Count == 2 && game.Active == "1");
            second.OnFocus();
            game.RunUntil("the second is active", () => game.Active == "2");
            second.OnDefocus();
            first.OnFocus();
            game.RunUntil("the first is active", () => game.Active == "1");
            game.Bridge.Call("OnDisable");
            Check.That(first.OnFocus == null && first.OnDefocus == null, "no handler is left behind");
        }
    }

    public static void LeavesBombsInFactorysQueueAlone()
    {
        using (var game = new Game(60))
        {
            Roshambo inHand = game.Add(1), waiting = game.Add(2);
            waiting.transform.position = new Vector3 { y = -100000 };
            BridgeTests.Wins(game, inHand, 1);
            waiting.transform.position = new Vector3();
            game.RunFor(1);
            Check.Equal(0, waiting.Presses);
            BridgeTests.Wins(game, waiting, 2);
        }
    }
}
