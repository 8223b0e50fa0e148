using System;
using System.Threading;
using RoshamboCompanion;

public static class FirstMessage
{
    public static void Main(string[] args)
    {
        using (var client = new DaemonClient(args.Length > 0 ? args[0] : DaemonClient.DefaultUrl))
        {
            JsonObject reply = null;
            client.Received += message => { if (message.Text("id") == "mine") reply = message; };
            client.Connected += () => client.Send(new JsonObject
            {
                { "type", "bomb_state" },
                { "id", "mine" },
                { "edgework", "5B 3H // *BOB // [Parallel, Serial] [RJ] // 2V5BQ9" },
                { "buttons", "rock tl blue, paper tm red, scissors mr yellow" },
            });
            // In a game, poll once a frame.
            for (int frame = 0; reply == null && frame < 500; frame++)
            {
                client.Poll();
                Thread.Sleep(20);
            }
            Console.WriteLine(reply == null ? "Is roshambo running? " + client.LastError : Json.Write(reply.Get("moves")));
        }
    }
}
