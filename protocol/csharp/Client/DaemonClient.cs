using System;
using System.Threading;

namespace RoshamboCompanion
{
    /// <summary>
    /// Keeps a connection to the daemon, on threads of its own. Only Dispose waits for them. Call
    /// all methods from one thread: events are raised on it, inside <see cref="Poll"/>.
    /// </summary>
    public sealed class DaemonClient : IDisposable
    {
        public const string DefaultUrl = "ws://127.0.0.1:7773/ws";
        private const int FirstRetryMs = 100;
        private const int LongestRetryMs = 2000;
        private const int JoinTimeoutMs = 1000;
        private const int CloseHandshakeMs = 300;

        /// <summary>Send your whole state here: the daemon may be a new one.</summary>
        public event Action Connected;
        public event Action Disconnected;
        public event Action<JsonObject> Received;

        /// <summary>The queues of one connection.</summary>
        private sealed class Session
        {
            public readonly BoundedQueue<string> Outgoing = new BoundedQueue<string>();
            public readonly BoundedQueue<JsonObject> Incoming = new BoundedQueue<JsonObject>();
        }

        private readonly Uri _url;
        private readonly ManualResetEvent _stop = new ManualResetEvent(false);
        private readonly Thread _worker;
        private volatile WebSocket _socket;
        // The connection that the worker thread has open, if any.
        private volatile Session _live;
        // The connection that Poll last announced. Send uses it, so a message for one never reaches the next.
        private Session _announced;
        private volatile string _lastError;

        public DaemonClient(string url = DefaultUrl)
        {
            _url = new Uri(url.Trim());
            if (_url.Scheme != "ws") throw new ArgumentException("expected an address such as " + DefaultUrl, "url");
            // Mono takes long to set up its first socket, so the worker thread does that. It can deadlock with
            // the first comparison of strings by culture on another thread, so that one is made beforehand.
            string.Compare("a", "B", StringComparison.CurrentCulture);
            _worker = StartThread(KeepConnected);
        }

        public bool IsConnected { get { return _announced != null; } }

        /// <summary>Why the last connection or attempt failed. Nothing is logged: a daemon that is off is normal.</summary>
        public string LastError { get { return _lastError; } }

        /// <summary>
        /// Queues a message. False while disconnected, since a late event is worse than none. A full
        /// queue ends the connection, so that a loss is always followed by <see cref="Connected"/>.
        /// </summary>
        public bool Send(JsonObject message)
        {
            if (_announced == null) return false;
            if (_announced.Outgoing.Put(Json.Write(message))) return true;
            _announced.Outgoing.Close();
            return false;
        }

        /// <summary>Raises the events that are due. Call it once a frame.</summary>
        public void Poll()
        {
            Session live = _live;
            for (int count = 0; _announced != null && count < BoundedQueue<JsonObject>.Capacity; count++)
            {
                JsonObject message = _announced.Incoming.Take(false);
                if (message == null) break;
                if (Received != null) Received(message);
            }
            if (_announced != null && _announced != live)
            {
                _announced = null;
                if (Disconnected != null) Disconnected();
            }
            if (_announced == null && live != null && !IsStopped)
            {
                _announced = live;
                if (Connected != null) Connected();
            }
        }

        /// <summary>
        /// Sends what is queued, closes, and waits for the threads to end, since Unity's Mono can crash
        /// if they outlive the game. A daemon that does not answer is given 0.3 s.
        /// </summary>
        public void Dispose()
        {
            _stop.Set();
            Session live = _live;
            if (live != null) live.Outgoing.Close();
            _announced = null;
            if (live != null && _worker.Join(CloseHandshakeMs)) return;
            // This wakes a thread that is connecting, reading or writing.
            WebSocket socket = _socket;
            if (socket != null) CatchErrors(socket.Dispose);
            _worker.Join(JoinTimeoutMs);
        }

        private bool IsStopped { get { return _stop.WaitOne(0, false); } }

        private void KeepConnected()
        {
            int retryMs = FirstRetryMs;
            do
            {
                DateTime began = DateTime.UtcNow;
                CatchErrors(RunConnection);
                _live = null;
                bool wasStable = (DateTime.UtcNow - began).TotalMilliseconds > 2 * LongestRetryMs;
                retryMs = wasStable ? FirstRetryMs : Math.Min(2 * retryMs, LongestRetryMs);
            } while (!_stop.WaitOne(retryMs, false));
        }

        /// <summary>Connects, and sends on this thread while another receives, until the connection ends.</summary>
        private void RunConnection()
        {
            Thread reader = null;
            var socket = new WebSocket();
            _socket = socket;
            try
            {
                if (IsStopped) return;
                socket.Connect(_url);
                var session = new Session();
                _live = session;
                // Dispose may have run just before _live was set.
                if (IsStopped) session.Outgoing.Close();
                reader = StartThread(() =>
                {
                    CatchErrors(() => ReceiveAll(socket, session));
                    session.Outgoing.Close();
                });
                string text;
                while ((text = session.Outgoing.Take(true)) != null) socket.Send(text);
                _live = null;
                socket.SendClose();
                reader.Join(JoinTimeoutMs);
            }
            finally
            {
                socket.Dispose();
                if (reader != null) reader.Join(JoinTimeoutMs);
            }
        }

        private static void ReceiveAll(WebSocket socket, Session session)
        {
            string text;
            while ((text = socket.Receive()) != null)
            {
                JsonObject message = Json.Parse(text);
                if (message == null) continue;
                if (!session.Incoming.Put(message)) throw new InvalidOperationException("Poll is not being called");
            }
        }

        private Thread StartThread(Action work)
        {
            var thread = new Thread(() => CatchErrors(work)) { IsBackground = true, Name = "Roshambo bridge" };
            thread.Start();
            return thread;
        }

        // An unhandled exception on any thread could end the game.
        private void CatchErrors(Action work)
        {
            try { work(); }
            catch (Exception error) { _lastError = error.Message; }
        }
    }
}
